package io.rdmamap.ethtool;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.counter.Change;
import java.util.OptionalDouble;

/**
 * How one direction of a lane, or of global pause, moved over an interval.
 *
 * @param changes the change in each metric that the driver reports at the end of the interval
 * @param byteShare this lane's part, from 0 to 1, of the netdev's bytes in this direction. Empty if
 *     nothing moved, if any lane's increase is unknown, or if the traffic {@linkplain
 *     Flow#isTrafficAliased() is aliased}.
 * @param packetShare as {@link #byteShare()}, by packets
 */
public record FlowDelta(
    ImmutableMap<LaneMetric, Change> changes,
    OptionalDouble byteShare,
    OptionalDouble packetShare) {
  private static final double MICROS_PER_SECOND = 1e6;

  /** The change, of kind {@code UNAVAILABLE} if the driver does not report the metric. */
  public Change change(LaneMetric metric) {
    return changes().getOrDefault(metric, Change.unknown(Change.Kind.UNAVAILABLE));
  }

  /** The change in {@link LaneMetric#BYTES}. */
  public Change bytes() {
    return change(LaneMetric.BYTES);
  }

  /** The change in {@link LaneMetric#PACKETS}. */
  public Change packets() {
    return change(LaneMetric.PACKETS);
  }

  /** The change in {@link LaneMetric#PAUSE_FRAMES}. */
  public Change pauseFrames() {
    return change(LaneMetric.PAUSE_FRAMES);
  }

  /**
   * The part of the interval spent paused, from 0 to 1. It is capped at 1, as the adapter's clock
   * and the time of the read can differ a little. Empty where the increase in time is unknown.
   */
  public OptionalDouble pausedFraction() {
    return change(LaneMetric.PAUSE_MICROS).perSecond().stream()
        .map(micros -> Math.min(1, micros / MICROS_PER_SECOND))
        .findFirst();
  }
}
