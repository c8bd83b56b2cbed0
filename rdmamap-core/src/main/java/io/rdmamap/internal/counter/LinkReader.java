package io.rdmamap.internal.counter;

import static java.util.Objects.requireNonNullElse;

import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortState;
import io.rdmamap.internal.device.Values;
import io.rdmamap.internal.fs.Dir;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Follows a port's rate and, if asked, its two states. Each of the three files costs a whole port
 * query, which is five firmware commands on mlx5, so a steady sample reads one: the state if it is
 * wanted, and else the rate. A link changes its rate only by training, which the state shows.
 */
final class LinkReader {
  /** In a longer gap between two samples, a link can go down and train again unseen. */
  private static final long TRAINING_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** For what changes with no sign: the rate of a port on a bond, and a dead link's training. */
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final PortCapacity capacity;
  private final @Nullable SteadyValue<LinkRate> rateFile;
  private final @Nullable SteadyValue<PortState> stateFile;
  private final @Nullable SteadyValue<PhysicalState> physicalFile;
  private @Nullable LinkRate rate;
  private @Nullable PortState state;
  private @Nullable PhysicalState physical;
  private long linkEvents;
  private long sampledAt;
  private long refreshedAt;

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
   * Reads into a port.
   *
   * @param events {@link GroupReader#linkEvents} of this sample
   * @param steady whether the sample has spent its port query, and found the link as it was
   */
  void read(ByteBuffer scratch, long now, long events, boolean steady, PortCounters.Builder port) {
    boolean due = now - sampledAt >= TRAINING_NANOS || now - refreshedAt >= REFRESH_NANOS;
    boolean changed = events != linkEvents;
    if (!steady || changed || due || (stateFile != null && !PortState.ACTIVE.equals(state))) {
      PortState before = state;
      state = stateFile == null ? null : stateFile.read(scratch);
      changed |= state == null || !state.equals(before);
    }
    if (rateFile != null && (changed || due || rate == null)) {
      rate = rateFile.read(scratch);
    }
    // A port cannot stay active unless its link stays up.
    boolean up = PortState.ACTIVE.equals(state) && PhysicalState.LINK_UP.equals(physical);
    if (physicalFile != null && (changed || (due && !up) || physical == null)) {
      physical = physicalFile.read(scratch);
    }
    linkEvents = events;
    sampledAt = now;
    refreshedAt = changed || due ? now : refreshedAt;
    port.rate(rate)
        .capacity(capacity.at(rate))
        .state(requireNonNullElse(state, PortState.UNKNOWN))
        .physicalState(requireNonNullElse(physical, PhysicalState.UNKNOWN));
  }
}
