package io.rdmamap.counter;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.RdmaDevice;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The counters of one device and its ports. Equality ignores when they were read.
 *
 * @param identity which device this is. Only its name, GUIDs, driver, PCI address and PF are set.
 * @param hwCounters the {@code hw_counters} of the device as a whole, which only some drivers have
 * @param ports the selected ports, by number
 * @param nanos when they were read, on the host's ticker
 * @param registration a value that stays equal through a rename and differs after a replug, or null
 *     to tell devices apart by name and GUID
 */
public record DeviceCounters(
    RdmaDevice identity,
    CounterSet hwCounters,
    ImmutableList<PortCounters> ports,
    long nanos,
    @Nullable Object registration) {
  /** Returns the device's name at the time. */
  public String name() {
    return identity.name();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceCounters that
        && identity.equals(that.identity)
        && hwCounters.equals(that.hwCounters)
        && ports.equals(that.ports);
  }

  @Override
  public int hashCode() {
    return Objects.hash(identity, hwCounters, ports);
  }

  @Override
  public String toString() {
    return "DeviceCounters{" + name() + ", " + hwCounters + ", ports=" + ports + "}";
  }
}
