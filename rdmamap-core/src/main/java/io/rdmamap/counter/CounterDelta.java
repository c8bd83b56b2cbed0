package io.rdmamap.counter;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.rdmamap.device.PortId;
import java.time.Duration;
import java.util.Optional;

/** What changed between two snapshots; see {@link CounterSnapshot#since}. */
@AutoValue
public abstract class CounterDelta {
  CounterDelta() {}

  static CounterDelta create(
      Duration elapsed,
      ImmutableList<DeviceDelta> devices,
      ImmutableList<String> removed,
      ImmutableList<Gap> gaps) {
    return new AutoValue_CounterDelta(elapsed, devices, removed, gaps);
  }

  /** The time between the starts of the two snapshots, on the host's monotonic ticker. */
  public abstract Duration elapsed();

  /** The devices of the later snapshot. */
  public abstract ImmutableList<DeviceDelta> devices();

  /** The names of the devices that went away, whether or not they were then registered again. */
  public abstract ImmutableList<String> removedDevices();

  abstract ImmutableList<Gap> gaps();

  /**
   * Returns the devices whose counts are lost: those that went away, and those that could not be
   * read, or had a whole port that could not, at either moment.
   */
  public final ImmutableList<String> missingDevices() {
    return Gap.devices(gaps());
  }

  /** Returns whether no device is missing. Each {@link Change} speaks for its own counter. */
  public final boolean isComplete() {
    return gaps().isEmpty();
  }

  /** Returns the device with this name in the later snapshot. */
  public final Optional<DeviceDelta> device(String name) {
    return devices().stream().filter(device -> device.name().equals(name)).findFirst();
  }

  /** Returns the ports of all devices. */
  public final ImmutableList<PortDelta> ports() {
    return devices().stream().flatMap(device -> device.ports().stream()).collect(toImmutableList());
  }

  /** Returns the port with this ID in the later snapshot. */
  public final Optional<PortDelta> port(PortId id) {
    return device(id.device()).stream()
        .flatMap(device -> device.ports().stream())
        .filter(port -> port.id().equals(id))
        .findFirst();
  }

  /**
   * Returns a port that must exist.
   *
   * @throws IllegalArgumentException if it does not; the message names the ports that do
   */
  public final PortDelta requirePort(String device, int number) {
    PortId id = new PortId(device, number);
    return port(id).orElseThrow(() -> id.notAmong(Lists.transform(ports(), PortDelta::id)));
  }

  /** Returns the summed increases and rates of each port, device or adapter, or of the host. */
  public final ImmutableList<Totals<Change>> totals(Scope scope) {
    return Summation.ofChanges().totals(scope, devices(), DeviceDelta::later, gaps());
  }
}
