package io.rdmamap.counter;

import com.google.common.collect.ImmutableList;

/**
 * How the counters of one device and its ports moved between two snapshots.
 *
 * @param later the device as the later snapshot has it
 * @param changes the changes of the {@code hw_counters} of the device as a whole
 * @param ports the ports of the later snapshot
 */
public record DeviceDelta(
    DeviceCounters later, ImmutableList<CounterChange> changes, ImmutableList<PortDelta> ports) {
  /** Returns the device's name in the later snapshot. */
  public String name() {
    return later().name();
  }

  /**
   * Returns the change of a device-level counter, which is {@code UNAVAILABLE} if there is none.
   */
  public Change change(String name) {
    return Deltas.find(changes(), CounterGroup.HARDWARE, name);
  }
}
