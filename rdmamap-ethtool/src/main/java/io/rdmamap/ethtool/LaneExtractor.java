package io.rdmamap.ethtool;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.ethtool.Spellings.Meaning;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Sorts raw statistics into lanes. */
final class LaneExtractor {
  private record Side(int slot, Direction direction) {}

  private final Map<Meaning, Statistic> firstSeen = new HashMap<>();
  private final Map<Side, Map<LaneMetric, Reading>> readings = new HashMap<>();
  private final Set<Side> aliased = new HashSet<>();
  private final Set<Meaning> ambiguous = new HashSet<>();
  private final ImmutableList.Builder<Problem> problems = ImmutableList.builder();

  static Lanes extract(Statistics statistics) {
    var extractor = new LaneExtractor();
    extractor.problems.addAll(statistics.problems());
    Map<Statistic, Meaning> lastResorts = new LinkedHashMap<>();
    for (Statistic statistic : statistics.entries()) {
      Meaning meaning = Spellings.of(statistic.name());
      if (meaning != null && Spellings.isLastResort(statistic.name())) {
        lastResorts.put(statistic, meaning);
      } else if (meaning != null) {
        extractor.add(meaning, statistic);
      }
    }
    lastResorts.values().removeIf(extractor.firstSeen::containsKey);
    lastResorts.forEach((statistic, meaning) -> extractor.add(meaning, statistic));
    return extractor.lanes(statistics);
  }

  private void add(Meaning meaning, Statistic statistic) {
    var side = new Side(meaning.slot(), meaning.direction());
    var flow = readings.computeIfAbsent(side, s -> new EnumMap<>(LaneMetric.class));
    Statistic first = firstSeen.putIfAbsent(meaning, statistic);
    if (first == null) {
      flow.putIfAbsent(meaning.metric(), statistic.reading());
      if (meaning.aliased()) {
        aliased.add(side);
      }
    } else if (first.unsignedValue() != statistic.unsignedValue() && ambiguous.add(meaning)) {
      // Neither the first, the last nor the sum is known to be right.
      String why =
          "\"%s\" disagrees with \"%s\"; is this the output of several runs or interfaces?"
              .formatted(first, statistic);
      flow.put(meaning.metric(), Reading.unavailable(Reading.Reason.MALFORMED, why));
      problems.add(
          Problem.of(Problem.Kind.MALFORMED, first.name(), why).withAspect(Problem.Aspect.LANES));
    }
  }

  private Lanes lanes(Statistics statistics) {
    var lanes = ImmutableList.<Lane>builder();
    for (int priority = 0; priority < Spellings.PRIORITIES; priority++) {
      Flow rx = flow(priority, Direction.RX);
      Flow tx = flow(priority, Direction.TX);
      if (!rx.readings().isEmpty() || !tx.readings().isEmpty()) {
        lanes.add(new Lane(priority, rx, tx));
      }
    }
    return new Lanes(
        lanes.build(),
        both(Spellings.GLOBAL),
        both(Spellings.UNTAGGED),
        statistics,
        problems.build());
  }

  private ImmutableMap<Direction, Flow> both(int slot) {
    return ImmutableMap.of(
        Direction.RX, flow(slot, Direction.RX), Direction.TX, flow(slot, Direction.TX));
  }

  private Flow flow(int slot, Direction direction) {
    var side = new Side(slot, direction);
    return new Flow(
        Maps.immutableEnumMap(readings.getOrDefault(side, Map.of())), aliased.contains(side));
  }
}
