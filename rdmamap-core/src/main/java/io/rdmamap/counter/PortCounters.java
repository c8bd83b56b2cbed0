package io.rdmamap.counter;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The counters of one port. They are read one after another, not at one instant. */
@AutoValue
public abstract class PortCounters {
  private static final ImmutableMap<CounterGroup, CounterSet> NOT_EXPOSED =
      Maps.toMap(
          EnumSet.allOf(CounterGroup.class),
          group -> CounterSet.unavailable(group, Reading.Reason.NOT_EXPOSED, "not exposed here"));

  PortCounters() {}

  /** Starts a port with no counters. */
  public static Builder builder(PortId id) {
    return new AutoValue_PortCounters.Builder()
        .id(id)
        .role(PortRole.PHYSICAL)
        .countedByParent(false)
        .groups(ImmutableList.of())
        .state(PortState.UNKNOWN)
        .physicalState(PhysicalState.UNKNOWN);
  }

  /** The device's name and the port's number. */
  public abstract PortId id();

  /** What the port stands for, which decides whether totals count it. */
  public abstract PortRole role();

  /** Whether this is a VF whose traffic its PF counts too, as on mlx4's InfiniBand ports. */
  public abstract boolean countedByParent();

  /** The selected groups that the port has. In a container's own sysfs there are none. */
  public abstract ImmutableList<CounterSet> groups();

  /** The link's rate at the time. */
  public abstract Optional<LinkRate> rate();

  abstract OptionalLong limit();

  /**
   * Returns the bits per second against which deltas work out utilisation; see {@link
   * io.rdmamap.device.RdmaPort#capacity()}.
   */
  public final OptionalLong capacity() {
    return limit();
  }

  /** The state at the time; unknown unless {@link CounterSelection#withPortState} asked for it. */
  public abstract PortState state();

  /** The physical state; unknown unless {@link CounterSelection#withPortState} asked for it. */
  public abstract PhysicalState physicalState();

  /** Returns one group. One that the port lacks is empty, and says so. */
  public final CounterSet group(CounterGroup group) {
    for (CounterSet set : groups()) {
      if (set.group() == group) {
        return set;
      }
    }
    return requireNonNull(NOT_EXPOSED.get(group));
  }

  /** Returns a counter's raw reading, or a reason if the port has no such counter. */
  public final Reading reading(CounterGroup group, String name) {
    return group(group).reading(name);
  }

  /** Returns the counters of all groups. Each call builds the list. */
  public final ImmutableList<Counter> counters() {
    return groups().stream().flatMap(set -> set.counters().stream()).collect(toImmutableList());
  }

  /**
   * Returns bytes and packets, from whichever counters this driver keeps them in. A representor has
   * none: its counters are the uplink's.
   */
  public final Traffic<Reading> traffic() {
    return Traffic.of(field -> field.read(this));
  }

  /** Builds a {@link PortCounters}. A null argument means that the property is absent. */
  @AutoValue.Builder
  public abstract static class Builder {
    private boolean hasCapacity;

    Builder() {}

    abstract Builder id(PortId id);

    public abstract Builder role(PortRole role);

    public abstract Builder countedByParent(boolean counted);

    /** Sets the capacity, which is otherwise the rate. */
    public final Builder capacity(OptionalLong bitsPerSecond) {
      hasCapacity = true;
      return limit(bitsPerSecond);
    }

    public abstract Builder groups(Iterable<CounterSet> groups);

    public abstract Builder rate(@Nullable LinkRate rate);

    public abstract Builder state(PortState state);

    public abstract Builder physicalState(PhysicalState state);

    abstract Optional<LinkRate> rate();

    abstract Builder limit(OptionalLong bitsPerSecond);

    abstract PortCounters autoBuild();

    public PortCounters build() {
      if (!hasCapacity) {
        limit(rate().stream().mapToLong(LinkRate::bitsPerSecond).findFirst());
      }
      return autoBuild();
    }
  }
}
