package io.rdmamap.internal.counter;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.internal.device.Values;
import io.rdmamap.internal.fs.Dir;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a port's rate and, if asked, its two states. Each of the three files costs a whole port
 * query, which is five firmware commands on mlx5, so one is left out where its value is certain.
 */
final class LinkReader {
  /** An InfiniBand link cannot go down, train and be made active again in less. */
  private static final long TRAINING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final PortCapacity capacity;
  private final @Nullable SteadyValue<LinkRate> rateFile;
  private final @Nullable SteadyValue<PortState> stateFile;
  private final @Nullable SteadyValue<PhysicalState> physicalFile;
  private @Nullable LinkRate rate;
  private @Nullable PortState state;
  private @Nullable PhysicalState physical;
  private long readAt;

  LinkReader(
      Dir port, List<String> entries, boolean states, PortCapacity capacity, OpenFiles files) {
    this.capacity = capacity;
    rateFile =
        entries.contains("rate")
            ? new SteadyValue<>(files.add(port, "rate"), LinkRate::parse)
            : null;
    stateFile =
        states && entries.contains("state")
            ? new SteadyValue<>(files.add(port, "state"), Values::portState)
            : null;
    physicalFile =
        states && entries.contains("phys_state")
            ? new SteadyValue<>(files.add(port, "phys_state"), Values::physicalState)
            : null;
  }

  /**
   * Reads what may have changed.
   *
   * @param steady whether the port answered a datagram in this sample and the last
   */
  void read(ByteBuffer scratch, long now, boolean steady) {
    boolean active = stateFile == null || PortState.ACTIVE.equals(state);
    if (!steady || !active || rate == null || now - readAt >= TRAINING_NANOS) {
      readAt = now;
      state = stateFile == null ? null : stateFile.read(scratch);
      rate = rateFile == null ? null : rateFile.read(scratch);
      // A port cannot be active unless its link is up.
      boolean up = PortState.ACTIVE.equals(state) && PhysicalState.LINK_UP.equals(physical);
      if (physicalFile != null && !up) {
        physical = physicalFile.read(scratch);
      }
    }
  }

  /** Returns a port with the link as it was last read. */
  PortCounters port(PortId id, PortRole role, boolean countedByParent, List<CounterSet> groups) {
    return new PortCounters(
        id,
        role,
        countedByParent,
        ImmutableList.copyOf(groups),
        Optional.ofNullable(rate),
        capacity.at(rate),
        requireNonNullElse(state, PortState.UNKNOWN),
        requireNonNullElse(physical, PhysicalState.UNKNOWN));
  }
}
