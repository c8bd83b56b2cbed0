package io.rdmamap.counter;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The counters of one port. They are read one after another, not at one instant.
 *
 * @param id the device's name and the port's number
 * @param role what the port stands for, which decides whether totals count it
 * @param countedByParent whether this is a VF whose traffic its PF counts too, as on mlx4's
 *     InfiniBand ports
 * @param groups the selected groups that the port has. In a container's own sysfs there are none.
 * @param rate the link's rate at the time
 * @param capacity the bits per second against which deltas work out utilisation; see {@link
 *     io.rdmamap.device.RdmaPort#capacity()}
 * @param state the state at the time; unknown unless {@link CounterSelection#withPortState} asked
 *     for it
 * @param physicalState the physical state; unknown unless {@link CounterSelection#withPortState}
 *     asked for it
 */
public record PortCounters(
    PortId id,
    PortRole role,
    boolean countedByParent,
    ImmutableList<CounterSet> groups,
    Optional<LinkRate> rate,
    OptionalLong capacity,
    PortState state,
    PhysicalState physicalState) {
  private static final ImmutableMap<CounterGroup, CounterSet> NOT_EXPOSED =
      Maps.toMap(
          EnumSet.allOf(CounterGroup.class),
          group -> CounterSet.unavailable(group, Reading.Reason.NOT_EXPOSED, "not exposed here"));

  /** Creates a physical port of which only the counters are known. */
  public PortCounters(PortId id, List<CounterSet> groups) {
    this(
        id,
        PortRole.PHYSICAL,
        false,
        ImmutableList.copyOf(groups),
        Optional.empty(),
        OptionalLong.empty(),
        PortState.UNKNOWN,
        PhysicalState.UNKNOWN);
  }

  /** Returns one group. One that the port lacks is empty, and says so. */
  public CounterSet group(CounterGroup group) {
    for (CounterSet set : groups()) {
      if (set.group() == group) {
        return set;
      }
    }
    return requireNonNull(NOT_EXPOSED.get(group));
  }

  /** Returns a counter's raw reading, or a reason if the port has no such counter. */
  public Reading reading(CounterGroup group, String name) {
    return group(group).reading(name);
  }

  /** Returns the counters of all groups. Each call builds the list. */
  public ImmutableList<Counter> counters() {
    return groups().stream().flatMap(set -> set.counters().stream()).collect(toImmutableList());
  }

  /**
   * Returns bytes and packets, from whichever counters this driver keeps them in. A representor has
   * none: its counters are the uplink's.
   */
  public Traffic<Reading> traffic() {
    return Traffic.of(field -> field.read(this));
  }
}
