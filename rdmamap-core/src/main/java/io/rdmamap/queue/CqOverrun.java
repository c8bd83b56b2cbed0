package io.rdmamap.queue;

import io.rdmamap.device.PciAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A line of the kernel log in which a driver says that a completion queue overran.
 *
 * @param device the RDMA device. Empty if the line names none of the devices that were given: it
 *     may have been filtered out, removed or, where the line has no PCI address, renamed.
 * @param driver the driver whose wording the line has, such as {@code mlx5} or {@code rxe}
 * @param pciAddress the PCI function that the line names
 * @param loggedName the device name in the line, which is the name that the device had then
 * @param driverCqNumber the driver's own number for the queue. It is not the number that netlink
 *     gives it.
 * @param uptime the time since boot, if the line has it
 * @param lineNumber the line's position in the text, from 1
 * @param line the line, without colours or control characters, and with single spaces
 * @param count how many lines this stands for: 1, unless it also counts earlier lines of a
 *     {@linkplain KernelLog long log}
 */
public record CqOverrun(
    Optional<String> device,
    String driver,
    Optional<PciAddress> pciAddress,
    Optional<String> loggedName,
    OptionalLong driverCqNumber,
    Optional<Duration> uptime,
    long lineNumber,
    String line,
    long count) {
  CqOverrun after(CqOverrun earlier) {
    long all = count + earlier.count;
    return new CqOverrun(
        device, driver, pciAddress, loggedName, driverCqNumber, uptime, lineNumber, line, all);
  }
}
