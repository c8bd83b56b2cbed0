package io.rdmamap.counter;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;

/** How the counters of one device and its ports moved between two snapshots. */
@AutoValue
public abstract class DeviceDelta {
  DeviceDelta() {}

  static DeviceDelta create(
      DeviceCounters later, ImmutableList<CounterChange> changes, ImmutableList<PortDelta> ports) {
    return new AutoValue_DeviceDelta(later, changes, ports);
  }

  /** The device as the later snapshot has it. */
  public abstract DeviceCounters later();

  /** The changes of the {@code hw_counters} of the device as a whole. */
  public abstract ImmutableList<CounterChange> changes();

  /** The ports of the later snapshot. */
  public abstract ImmutableList<PortDelta> ports();

  /** Returns the device's name in the later snapshot. */
  public final String name() {
    return later().name();
  }

  /**
   * Returns the change of a device-level counter, which is {@code UNAVAILABLE} if there is none.
   */
  public final Change change(String name) {
    return Deltas.find(changes(), CounterGroup.HARDWARE, name);
  }
}
