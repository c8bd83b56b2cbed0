package io.rdmamap.counter;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PortId;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How one port's counters moved between two snapshots.
 *
 * @param later the port as the later snapshot has it
 * @param earlier the port as the earlier snapshot has it, perhaps under another name. Empty after a
 *     replug.
 * @param elapsed the time between this device's two readings
 * @param traffic bytes and packets: their increase and their rate
 * @param changes every counter of the later snapshot, with its change
 */
public record PortDelta(
    PortCounters later,
    Optional<PortCounters> earlier,
    Duration elapsed,
    Traffic<Change> traffic,
    ImmutableList<CounterChange> changes) {
  /** Returns the port's name in the later snapshot. */
  public PortId id() {
    return later().id();
  }

  /** Returns one counter's change, which is {@code UNAVAILABLE} if the port has no such counter. */
  public Change change(CounterGroup group, String name) {
    return Deltas.find(changes(), group, name);
  }

  /**
   * Returns the share of the port's {@linkplain PortCounters#capacity capacity} that was used to
   * receive, where 1 is all of it. It can exceed 1 where a driver counts loopback traffic. Empty
   * for a representor, whose counters are its uplink's.
   */
  public OptionalDouble rxUtilization() {
    return utilization(traffic().rxBytes());
  }

  /** Returns the share of the capacity that was used to send; see {@link #rxUtilization()}. */
  public OptionalDouble txUtilization() {
    return utilization(traffic().txBytes());
  }

  private OptionalDouble utilization(Change bytes) {
    // If the link slowed down, the lower rate would overstate the share.
    long capacity = Math.max(capacity(later()), earlier().map(PortDelta::capacity).orElse(0L));
    return capacity == 0 || bytes.perSecond().isEmpty()
        ? OptionalDouble.empty()
        : OptionalDouble.of(bytes.perSecond().getAsDouble() * Byte.SIZE / (double) capacity);
  }

  private static long capacity(PortCounters port) {
    return port.capacity().orElse(0);
  }
}
