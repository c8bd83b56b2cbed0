package io.rdmamap.queue;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.PciAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** A line of the kernel log in which a driver says that a completion queue overran. */
@AutoValue
public abstract class CqOverrun {
  CqOverrun() {}

  static CqOverrun of(
      Optional<String> device,
      String driver,
      Optional<PciAddress> pciAddress,
      Optional<String> loggedName,
      OptionalLong driverCqNumber,
      Optional<Duration> uptime,
      long lineNumber,
      String line) {
    return new AutoValue_CqOverrun(
        device, driver, pciAddress, loggedName, driverCqNumber, uptime, lineNumber, line, 1);
  }

  final CqOverrun after(CqOverrun earlier) {
    return new AutoValue_CqOverrun(
        device(),
        driver(),
        pciAddress(),
        loggedName(),
        driverCqNumber(),
        uptime(),
        lineNumber(),
        line(),
        count() + earlier.count());
  }

  /**
   * The RDMA device. Empty if the line names none of the devices that were given: it may have been
   * filtered out, removed or, where the line has no PCI address, renamed.
   */
  public abstract Optional<String> device();

  /** The driver whose wording the line has, such as {@code mlx5} or {@code rxe}. */
  public abstract String driver();

  /** The PCI function that the line names. */
  public abstract Optional<PciAddress> pciAddress();

  /** The device name in the line, which is the name that the device had then. */
  public abstract Optional<String> loggedName();

  /** The driver's own number for the queue. It is not the number that netlink gives it. */
  public abstract OptionalLong driverCqNumber();

  /** The time since boot, if the line has it. */
  public abstract Optional<Duration> uptime();

  /** The line's position in the text, from 1. */
  public abstract long lineNumber();

  /** The line, without colours or control characters, and with single spaces. */
  public abstract String line();

  /**
   * How many lines this stands for: 1, unless it also counts earlier lines of a {@linkplain
   * KernelLog long log}.
   */
  public abstract long count();
}
