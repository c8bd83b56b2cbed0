package io.rdmamap.ethtool;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One netdev's priority lanes at one moment.
 *
 * @param lanes the priorities of which the driver reports anything, in order
 * @param global see {@link #globalPause}
 * @param untagged traffic that belongs to no lane, where the driver counts it
 * @param statistics everything that the driver reported
 * @param problems unusable lines of text, and lane statistics that appear twice with different
 *     values
 */
public record Lanes(
    ImmutableList<Lane> lanes,
    ImmutableMap<Direction, Flow> global,
    ImmutableMap<Direction, Flow> untagged,
    Statistics statistics,
    ImmutableList<Problem> problems) {
  static final Lanes NONE = of(Statistics.of(List.of()));

  /** Finds the lanes in any driver's statistics, with one hash look-up for each statistic. */
  public static Lanes of(Statistics statistics) {
    return LaneExtractor.extract(statistics);
  }

  /** The lane of a priority from 0 to 7, if the driver reports anything of it. */
  public Optional<Lane> lane(int priority) {
    checkPriority(priority);
    return lanes().stream().filter(lane -> lane.priority() == priority).findFirst();
  }

  /** Present when there is no lane: the cause, in words for a user. */
  public Optional<String> whyNoLanes() {
    if (!lanes().isEmpty()) {
      return Optional.empty();
    }
    int count = statistics().entries().size();
    return Optional.of(
        count == 0
            ? "the driver reports no ethtool statistics"
            : "no per-priority counter among the " + count + " ethtool statistics");
  }

  /** Link-level pause, which stops every priority and is counted in no lane. */
  public Flow globalPause(Direction direction) {
    return global().getOrDefault(direction, Flow.NONE);
  }

  /**
   * How the lanes moved since an earlier reading of the same netdev, such as an earlier saved file.
   * {@link LaneSnapshot#since} measures the time for you.
   *
   * @throws IllegalArgumentException if the time is negative
   */
  public LanesDelta since(Lanes earlier, Duration elapsed) {
    return new LaneComparison(earlier, this, elapsed, false).delta();
  }

  static void checkPriority(int priority) {
    checkArgument(
        priority >= 0 && priority < Spellings.PRIORITIES, "a priority is 0 to 7, not %s", priority);
  }

  @Override
  public String toString() {
    return "Lanes{" + lanes() + ", globalPause=" + global() + ", problems=" + problems() + "}";
  }
}
