package io.rdmamap.queue;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.PciAddress;
import java.time.Duration;
import java.util.Optional;

/** A line of the kernel log in which a driver says that its adapter has a fault. */
@AutoValue
public abstract class AdapterFault {
  AdapterFault() {}

  /** What went wrong. Later releases may add kinds. */
  public enum Kind {
    /** The slot gives the adapter too little power. */
    POWER,
    /** The adapter or a transceiver is too hot. */
    TEMPERATURE,
    /** The firmware reported an error, stopped or did not start. */
    FIRMWARE,
    /** The firmware did not answer a command in time. */
    COMMAND_TIMEOUT,
    /** A cable or transceiver is faulty or was refused. */
    MODULE,
    /** A transmit queue stopped, or a processor was stuck in the driver. */
    STALL,
    /** The driver reset the adapter after an error, or gave it up. */
    RESET
  }

  static AdapterFault of(
      Kind kind,
      Optional<String> device,
      String driver,
      Optional<PciAddress> pciAddress,
      Optional<Duration> uptime,
      long lineNumber,
      String line) {
    return new AutoValue_AdapterFault(
        kind, device, driver, pciAddress, uptime, lineNumber, line, 1);
  }

  final AdapterFault after(AdapterFault earlier) {
    return new AutoValue_AdapterFault(
        kind(),
        device(),
        driver(),
        pciAddress(),
        uptime(),
        lineNumber(),
        line(),
        count() + earlier.count());
  }

  /** What went wrong. */
  public abstract Kind kind();

  /** The RDMA device. Empty if the line names none of the devices that were given. */
  public abstract Optional<String> device();

  /** The driver whose wording the line has, such as {@code mlx5} or {@code bnxt_en}. */
  public abstract String driver();

  /** The PCI function that the line names. */
  public abstract Optional<PciAddress> pciAddress();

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
