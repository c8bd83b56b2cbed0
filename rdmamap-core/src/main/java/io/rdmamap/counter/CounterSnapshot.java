package io.rdmamap.counter;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a host's counters. Equality ignores when and where it was taken.
 *
 * @param devices the selected devices, in the natural order of their names
 * @param problems what exists but could not be read. A counter that is unsupported is no problem.
 * @param nanos when the reading began, on the host's ticker
 * @param origin what was read, such as a normalised root; registrations are compared only within
 *     one origin
 * @param clock what names the clock of {@code nanos}: an empty string for the running kernel's
 */
public record CounterSnapshot(
    ImmutableList<DeviceCounters> devices,
    ImmutableList<Problem> problems,
    long nanos,
    Object origin,
    Object clock) {

  /** Returns a snapshot of these devices, in the order given, on the running kernel's clock. */
  public static CounterSnapshot of(
      List<DeviceCounters> devices, Collection<Problem> problems, long nanos, Object origin) {
    return new CounterSnapshot(
        ImmutableList.copyOf(devices), ImmutableList.copyOf(problems), nanos, origin, "");
  }

  /** Returns the device with this name. */
  public Optional<DeviceCounters> device(String name) {
    return devices.stream().filter(device -> device.name().equals(name)).findFirst();
  }

  /** Returns the selected ports of all devices. */
  public ImmutableList<PortCounters> ports() {
    return devices.stream().flatMap(device -> device.ports().stream()).collect(toImmutableList());
  }

  /** Returns the port with this ID. */
  public Optional<PortCounters> port(PortId id) {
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
  public PortCounters requirePort(String device, int number) {
    PortId id = new PortId(device, number);
    return port(id).orElseThrow(() -> id.notAmong(Lists.transform(ports(), PortCounters::id)));
  }

  /**
   * Returns what changed between an earlier snapshot and this one. Reads nothing. A device is
   * followed through a rename, and never confused with another that took its name.
   *
   * @throws IllegalArgumentException if {@code earlier} was taken after this one, or on another
   *     host or before a reboot
   */
  public CounterDelta since(CounterSnapshot earlier) {
    checkArgument(
        clock.equals(earlier.clock),
        "the snapshots share no clock: they are of different hosts or boots, or one was saved without its time");
    checkArgument(
        nanos - earlier.nanos >= 0, "the snapshots are swapped: call later.since(earlier)");
    return Deltas.between(earlier, this);
  }

  /**
   * Returns the sums over each port, device or adapter, or over the host. Reads nothing. The host
   * always has one.
   */
  public ImmutableList<Totals<Reading>> totals(Scope scope) {
    return Summation.ofReadings().totals(scope, devices, Function.identity(), Gap.in(this));
  }

  /** Returns this snapshot as one of another host or boot. Only equal clocks give rates. */
  public CounterSnapshot onClock(Object other) {
    return new CounterSnapshot(devices, problems, nanos, origin, other);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CounterSnapshot that
        && devices.equals(that.devices)
        && problems.equals(that.problems);
  }

  @Override
  public int hashCode() {
    return Objects.hash(devices, problems);
  }

  @Override
  public String toString() {
    return "CounterSnapshot{devices=" + devices + ", problems=" + problems + "}";
  }
}
