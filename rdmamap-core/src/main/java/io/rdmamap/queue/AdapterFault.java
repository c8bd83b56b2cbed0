package io.rdmamap.queue;

import io.rdmamap.device.PciAddress;
import java.time.Duration;
import java.util.Optional;

/**
 * A line of the kernel log in which a driver says that its adapter has a fault.
 *
 * @param kind what went wrong
 * @param device the RDMA device. Empty if the line names none of the devices that were given.
 * @param driver the driver whose wording the line has, such as {@code mlx5} or {@code bnxt_en}
 * @param pciAddress the PCI function that the line names
 * @param uptime the time since boot, if the line has it
 * @param lineNumber the line's position in the text, from 1
 * @param line the line, without colours or control characters, and with single spaces
 * @param count how many lines this stands for: 1, unless it also counts earlier lines of a
 *     {@linkplain KernelLog long log}
 */
public record AdapterFault(
    Kind kind,
    Optional<String> device,
    String driver,
    Optional<PciAddress> pciAddress,
    Optional<Duration> uptime,
    long lineNumber,
    String line,
    long count) {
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

  AdapterFault after(AdapterFault earlier) {
    return new AdapterFault(
        kind, device, driver, pciAddress, uptime, lineNumber, line, count + earlier.count);
  }
}
