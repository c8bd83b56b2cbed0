package io.rdmamap.json;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;
import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.rdmamap.device.Problem;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.Flow;
import io.rdmamap.ethtool.FlowDelta;
import io.rdmamap.ethtool.Lane;
import io.rdmamap.ethtool.LaneDelta;
import io.rdmamap.ethtool.LaneMetric;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.ethtool.Lanes;
import io.rdmamap.ethtool.LanesDelta;
import io.rdmamap.ethtool.PortLanes;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.ethtool.Statistics;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Lanes. They are read back from the raw statistics, which the other keys only interpret. */
final class LaneForms {
  private static final List<LaneMetric> ALL = List.of(LaneMetric.values());
  private static final List<LaneMetric> PAUSE =
      List.of(LaneMetric.PAUSE_FRAMES, LaneMetric.PAUSE_MICROS, LaneMetric.PAUSE_TRANSITIONS);

  private LaneForms() {}

  static void addTo(Forms forms) {
    forms.add(new Shape<>(Statistic.class).rename("unsignedValue", "value"));
    forms.add(LaneSnapshot.class, LaneForms::snapshot, LaneForms::readSnapshot);
    forms.add(
        Lanes.class,
        one -> report(Map.of("", one), List.of(), one.problems()),
        LaneForms::readLanes);
    forms.write(LaneDelta.class, delta -> changes(delta::flow, ALL));
    forms.write(
        LanesDelta.class,
        delta ->
            Keys.of("elapsedSeconds", delta.elapsed())
                .and("globalPause", changes(delta::globalPause, PAUSE)));
  }

  private static Keys snapshot(LaneSnapshot all) {
    Map<String, Keys> taken = new TreeMap<>();
    all.nanos()
        .forEach(
            (netdev, nanos) ->
                taken.put(
                    netdev,
                    Keys.of("boot", Clocks.name(all.clock()))
                        .and("index", all.indexes().get(netdev))
                        .and("nanos", Clocks.written(all.clock(), nanos))));
    return report(all.netdevs(), all.ports().values().asList(), all.problems())
        .and("failures", all.failures())
        .and("taken", taken);
  }

  /** Statistics that came from a file have an empty name. */
  private static Keys report(
      Map<String, Lanes> all, List<PortLanes> ports, List<Problem> problems) {
    List<Keys> lanes = new ArrayList<>();
    List<Keys> netdevs = new ArrayList<>();
    all.forEach(
        (name, netdev) -> {
          for (Lane lane : netdev.lanes()) {
            lanes.add(
                Keys.of("netdev", Strings.emptyToNull(name))
                    .and("priority", lane.priority())
                    .and(readings(lane::flow, ALL))
                    .and(
                        "trafficAliased",
                        lane.rx().isTrafficAliased() || lane.tx().isTrafficAliased()));
          }
          netdevs.add(
              Keys.of("netdev", Strings.emptyToNull(name))
                  .and("whyNoLanes", netdev.whyNoLanes())
                  .and("globalPause", readings(netdev::globalPause, PAUSE))
                  .and("statistics", netdev.statistics().entries())
                  .and("problems", netdev.statistics().problems()));
        });
    return Keys.of("lanes", lanes)
        .and("netdevs", netdevs)
        .and("ports", Lists.transform(ports, LaneForms::port))
        .and("problems", problems);
  }

  private static Keys port(PortLanes port) {
    return Keys.of(port.portId())
        .and("netdevs", port.netdevs())
        .and("whyNoLanes", port.whyNoLanes());
  }

  private static LaneSnapshot readSnapshot(Field json) {
    Map<String, Lanes> netdevs = new HashMap<>();
    Map<String, Long> nanos = new LinkedHashMap<>();
    Map<String, Integer> indexes = new LinkedHashMap<>();
    Object clock = Clocks.LOCAL;
    for (Field netdev : json.get("netdevs").required().list(netdev -> netdev)) {
      String name = netdev.get("netdev").text();
      netdevs.put(name, netdev.as(LaneForms::readNetdev));
      Field taken = json.get("taken").required().get(name);
      clock = Clocks.read(taken.get("boot"));
      nanos.put(name, Clocks.nanos(clock, taken.get("nanos")));
      taken.get("index").optionalInt().ifPresent(index -> indexes.put(name, index));
    }
    ImmutableList<Problem> problems = json.problems();
    List<PortLanes> ports = json.get("ports").list(port -> readPort(port, netdevs));
    return new LaneSnapshot(
        ImmutableSortedMap.copyOf(netdevs),
        ImmutableSortedMap.copyOf(Maps.uniqueIndex(ports, PortLanes::portId)),
        ImmutableSortedMap.copyOf(
            Maps.toMap(
                json.get("failures").required().keys(), name -> readFailure(json, name, problems))),
        problems,
        ImmutableMap.copyOf(nanos),
        ImmutableMap.copyOf(indexes),
        clock);
  }

  /** 0.2.0 had words of its own for failures, and gave the kind in the netdev's problem. */
  private static Problem.Kind readFailure(Field json, String netdev, List<Problem> problems) {
    Problem.Kind told =
        problems.stream()
            .filter(problem -> problem.item().equals(Optional.of(netdev)))
            .map(Problem::kind)
            .findFirst()
            .orElse(Problem.Kind.FAILED);
    return json.get("failures").get(netdev).constantOr(told);
  }

  private static PortLanes readPort(Field json, Map<String, Lanes> all) {
    ImmutableList<String> names = json.get("netdevs").list(Field::text);
    return new PortLanes(
        json.portId(),
        names,
        ImmutableSortedMap.copyOf(Maps.filterKeys(all, names::contains), NaturalOrder.INSTANCE),
        json.get("whyNoLanes").optional(Field::text));
  }

  private static Lanes readLanes(Field json) {
    List<Lanes> netdevs = json.get("netdevs").required().list(LaneForms::readNetdev);
    checkArgument(netdevs.size() == 1, "expected one netdev, but found %s", netdevs.size());
    return netdevs.get(0);
  }

  private static Lanes readNetdev(Field json) {
    Field raw = json.get("statistics");
    checkArgument(
        raw.isPresent(), "it has no statistics, which the command writes only with --raw");
    return Lanes.of(new Statistics(raw.list(Statistic.class), json.problems()));
  }

  private static Keys readings(Function<Direction, Flow> flows, List<LaneMetric> metrics) {
    Keys json = new Keys();
    for (LaneMetric metric : metrics) {
      for (Direction direction : Direction.values()) {
        json.and(key(direction, metric.name()), flows.apply(direction).reading(metric));
      }
    }
    return json;
  }

  private static Keys changes(Function<Direction, FlowDelta> flows, List<LaneMetric> metrics) {
    Keys json = new Keys();
    for (Direction direction : Direction.values()) {
      FlowDelta flow = flows.apply(direction);
      metrics.forEach(
          metric -> json.and(key(direction, metric.name()), flow.changes().get(metric)));
      json.and(key(direction, "PAUSED_FRACTION"), flow.pausedFraction());
      if (metrics.contains(LaneMetric.BYTES)) {
        json.and(key(direction, "BYTE_SHARE"), flow.byteShare());
        json.and(key(direction, "PACKET_SHARE"), flow.packetShare());
      }
    }
    return json;
  }

  private static String key(Direction direction, String name) {
    return UPPER_UNDERSCORE.to(LOWER_CAMEL, direction + "_" + name);
  }
}
