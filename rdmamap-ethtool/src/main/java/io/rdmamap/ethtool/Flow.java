package io.rdmamap.ethtool;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.counter.Reading;
import java.util.Map;

/** The counters of one direction of a lane, or of global pause. Immutable. */
@AutoValue
public abstract class Flow {
  static final Flow NONE = create(Map.of(), false);

  private static final Reading NOT_REPORTED =
      Reading.unavailable(Reading.Reason.NOT_EXPOSED, "not reported by the driver");

  Flow() {}

  static Flow create(Map<LaneMetric, Reading> readings, boolean aliased) {
    return new AutoValue_Flow(Maps.immutableEnumMap(readings), aliased);
  }

  /** What the driver reports, and nothing else. */
  public abstract ImmutableMap<LaneMetric, Reading> readings();

  /**
   * Whether the bytes and packets are those of a hardware queue that other priorities may share, as
   * on bnxt_en. Such lanes can repeat one value, so never add them up.
   */
  public abstract boolean isTrafficAliased();

  /** The reading, which has no number if the driver does not report it. */
  public final Reading reading(LaneMetric metric) {
    return readings().getOrDefault(metric, NOT_REPORTED);
  }

  /** See {@link LaneMetric#BYTES}. */
  public final Reading bytes() {
    return reading(LaneMetric.BYTES);
  }

  /** See {@link LaneMetric#PACKETS}. */
  public final Reading packets() {
    return reading(LaneMetric.PACKETS);
  }

  /** See {@link LaneMetric#PAUSE_FRAMES}. */
  public final Reading pauseFrames() {
    return reading(LaneMetric.PAUSE_FRAMES);
  }

  /** See {@link LaneMetric#PAUSE_MICROS}. */
  public final Reading pauseMicros() {
    return reading(LaneMetric.PAUSE_MICROS);
  }

  /** See {@link LaneMetric#PAUSE_TRANSITIONS}. */
  public final Reading pauseTransitions() {
    return reading(LaneMetric.PAUSE_TRANSITIONS);
  }

  /** See {@link LaneMetric#DISCARDS}. */
  public final Reading discards() {
    return reading(LaneMetric.DISCARDS);
  }

  @Override
  public final String toString() {
    return readings() + (isTrafficAliased() ? " (aliased)" : "");
  }
}
