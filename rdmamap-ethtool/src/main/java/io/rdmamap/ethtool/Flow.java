package io.rdmamap.ethtool;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.counter.Reading;

/**
 * The counters of one direction of a lane, or of global pause.
 *
 * @param readings what the driver reports, and nothing else
 * @param isTrafficAliased whether the bytes and packets are those of a hardware queue that other
 *     priorities may share, as on bnxt_en. Such lanes can repeat one value, so never add them up.
 */
public record Flow(ImmutableMap<LaneMetric, Reading> readings, boolean isTrafficAliased) {
  static final Flow NONE = new Flow(ImmutableMap.of(), false);

  private static final Reading NOT_REPORTED =
      Reading.unavailable(Reading.Reason.NOT_EXPOSED, "not reported by the driver");

  /** The reading, which has no number if the driver does not report it. */
  public Reading reading(LaneMetric metric) {
    return readings().getOrDefault(metric, NOT_REPORTED);
  }

  /** See {@link LaneMetric#BYTES}. */
  public Reading bytes() {
    return reading(LaneMetric.BYTES);
  }

  /** See {@link LaneMetric#PACKETS}. */
  public Reading packets() {
    return reading(LaneMetric.PACKETS);
  }

  /** See {@link LaneMetric#PAUSE_FRAMES}. */
  public Reading pauseFrames() {
    return reading(LaneMetric.PAUSE_FRAMES);
  }

  /** See {@link LaneMetric#PAUSE_MICROS}. */
  public Reading pauseMicros() {
    return reading(LaneMetric.PAUSE_MICROS);
  }

  /** See {@link LaneMetric#PAUSE_TRANSITIONS}. */
  public Reading pauseTransitions() {
    return reading(LaneMetric.PAUSE_TRANSITIONS);
  }

  /** See {@link LaneMetric#DISCARDS}. */
  public Reading discards() {
    return reading(LaneMetric.DISCARDS);
  }

  @Override
  public String toString() {
    return readings() + (isTrafficAliased() ? " (aliased)" : "");
  }
}
