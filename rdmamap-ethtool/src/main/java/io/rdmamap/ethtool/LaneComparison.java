package io.rdmamap.ethtool;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Reading;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;

/**
 * Works out a {@link LanesDelta}.
 *
 * @param replaced whether the netdev was, so that a counter that is higher now has still been reset
 */
record LaneComparison(Lanes earlier, Lanes later, Duration elapsed, boolean replaced) {
  LanesDelta delta() {
    checkArgument(
        !elapsed.isNegative(), "the earlier reading is the later one, by %s", elapsed.abs());
    Function<Lane, FlowDelta> rx = laneDeltas(Direction.RX);
    Function<Lane, FlowDelta> tx = laneDeltas(Direction.TX);
    return new LanesDelta(
        elapsed,
        later.lanes().stream()
            .map(lane -> new LaneDelta(lane.priority(), rx.apply(lane), tx.apply(lane)))
            .collect(toImmutableList()),
        global(Direction.RX),
        global(Direction.TX));
  }

  private FlowDelta global(Direction direction) {
    var changes = changes(earlier.globalPause(direction), later.globalPause(direction));
    return new FlowDelta(changes, OptionalDouble.empty(), OptionalDouble.empty());
  }

  private Function<Lane, FlowDelta> laneDeltas(Direction direction) {
    var byLane = Maps.toMap(later.lanes(), lane -> changes(lane, direction));
    var whole = new ArrayList<>(byLane.values());
    whole.add(
        changes(
            earlier.untagged().getOrDefault(direction, Flow.NONE),
            later.untagged().getOrDefault(direction, Flow.NONE)));
    boolean aliased = later.lanes().stream().anyMatch(l -> l.flow(direction).isTrafficAliased());
    double bytes = aliased ? Double.NaN : total(whole, LaneMetric.BYTES);
    double packets = aliased ? Double.NaN : total(whole, LaneMetric.PACKETS);
    return lane -> {
      var changes = byLane.getOrDefault(lane, ImmutableMap.of());
      return new FlowDelta(
          changes,
          share(changes, LaneMetric.BYTES, bytes),
          share(changes, LaneMetric.PACKETS, packets));
    };
  }

  private ImmutableMap<LaneMetric, Change> changes(Lane lane, Direction direction) {
    Optional<Lane> before = earlier.lane(lane.priority());
    return changes(before.map(l -> l.flow(direction)).orElse(Flow.NONE), lane.flow(direction));
  }

  private ImmutableMap<LaneMetric, Change> changes(Flow before, Flow after) {
    return Maps.toMap(
        after.readings().keySet(),
        metric -> {
          Reading baseline = before.readings().get(metric);
          if (baseline == null) {
            return Change.unknown(Change.Kind.NO_BASELINE);
          }
          return replaced
              ? Change.unknown(Change.Kind.RESET)
              : Change.between(baseline, after.reading(metric), elapsed);
        });
  }

  /** NaN if any part's increase is unknown. */
  private static double total(List<ImmutableMap<LaneMetric, Change>> parts, LaneMetric metric) {
    return parts.stream()
        .filter(part -> part.containsKey(metric))
        .mapToDouble(part -> increase(part, metric))
        .sum();
  }

  private static OptionalDouble share(
      ImmutableMap<LaneMetric, Change> part, LaneMetric metric, double total) {
    double share = increase(part, metric) / total;
    return Double.isNaN(share) ? OptionalDouble.empty() : OptionalDouble.of(share);
  }

  private static double increase(ImmutableMap<LaneMetric, Change> part, LaneMetric metric) {
    return Optional.ofNullable(part.get(metric))
        .flatMap(Change::increase)
        .map(BigInteger::doubleValue)
        .orElse(Double.NaN);
  }
}
