package io.rdmamap.json.internal;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;
import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.rdmamap.counter.Change;
import io.rdmamap.device.NaturalOrder;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lanes. They are read back from the raw statistics, which the other keys only interpret. */
public final class LanesJson {
  private static final List<LaneMetric> ALL = List.of(LaneMetric.values());
  private static final List<LaneMetric> PAUSE =
      List.of(LaneMetric.PAUSE_FRAMES, LaneMetric.PAUSE_MICROS, LaneMetric.PAUSE_TRANSITIONS);

  private LanesJson() {}

  static List<Codec<?>> codecs() {
    return List.of(
        new Codec<>(LaneSnapshot.class, LanesJson::snapshot, LanesJson::readSnapshot),
        new Codec<>(LaneDelta.class, delta -> changes(delta::flow, ALL), null),
        new Codec<>(
            LanesDelta.class,
            delta ->
                Json.object(
                    "elapsedSeconds",
                    Json.seconds(delta.elapsed()),
                    "globalPause",
                    changes(delta::globalPause, PAUSE)),
            null),
        new Codec<>(Lanes.class, LanesJson::lanes, LanesJson::readLanes));
  }

  private static ObjectNode snapshot(LaneSnapshot snapshot) {
    ObjectNode json = of(LanesReport.of(snapshot, Map.of()), true);
    ObjectNode failures = json.putObject("failures");
    snapshot.failures().forEach((netdev, reason) -> failures.put(netdev, reason.name()));
    ObjectNode taken = json.putObject("taken");
    Object clock = snapshot.clock();
    snapshot
        .nanos()
        .forEach(
            (netdev, nanos) ->
                taken.set(
                    netdev,
                    Json.object(
                            "boot",
                            Clocks.name(clock),
                            "index",
                            Optional.ofNullable(snapshot.indexes().get(netdev)))
                        .put("nanos", Clocks.written(clock, nanos))));
    return json;
  }

  private static LaneSnapshot readSnapshot(Field json) {
    Map<String, Lanes> netdevs = new HashMap<>();
    Map<String, Long> nanos = new HashMap<>();
    Map<String, Integer> indexes = new HashMap<>();
    Object clock = "";
    for (Field netdev : json.get("netdevs").required().list(netdev -> netdev)) {
      String name = netdev.get("netdev").text();
      netdevs.put(name, readNetdev(netdev));
      Field taken = json.get("taken").required().get(name);
      clock = Clocks.read(taken.get("boot"));
      nanos.put(name, Clocks.nanos(clock, taken.get("nanos")));
      taken.get("index").optionalInt().ifPresent(index -> indexes.put(name, index));
    }
    // The problems have the kinds, where 0.2.0 wrote other words under "failures".
    var failed = json.get("failures").required().keys();
    Map<String, Problem.Kind> failures = new HashMap<>();
    failed.forEach(name -> failures.put(name, Problem.Kind.FAILED));
    Json.readProblems(json)
        .forEach(p -> p.item().ifPresent(name -> failures.replace(name, p.kind())));
    return new LaneSnapshot(
        ImmutableSortedMap.copyOf(netdevs),
        ImmutableSortedMap.copyOf(
            Maps.uniqueIndex(
                json.get("ports").list(port -> readPort(port, netdevs)), PortLanes::portId)),
        ImmutableSortedMap.copyOf(failures),
        ImmutableList.copyOf(Json.readProblems(json)),
        ImmutableMap.copyOf(nanos),
        ImmutableMap.copyOf(indexes),
        clock);
  }

  private static PortLanes readPort(Field json, Map<String, Lanes> all) {
    List<String> names = json.get("netdevs").list(Field::text);
    var lanes = ImmutableSortedMap.<String, Lanes>orderedBy(NaturalOrder.INSTANCE);
    names.stream().filter(all::containsKey).forEach(n -> lanes.put(n, requireNonNull(all.get(n))));
    return new PortLanes(
        Json.readPortId(json),
        ImmutableList.copyOf(names),
        lanes.build(),
        json.get("whyNoLanes").optional(Field::text));
  }

  private static ObjectNode lanes(Lanes lanes) {
    var entry = new LanesReport.Entry(Optional.empty(), List.of(), lanes, Optional.empty());
    return of(new LanesReport(List.of(entry), List.of(), lanes.problems()), true);
  }

  private static Lanes readLanes(Field json) {
    List<Lanes> netdevs = json.get("netdevs").required().list(LanesJson::readNetdev);
    checkArgument(netdevs.size() == 1, "expected one netdev, but found %s", netdevs.size());
    return netdevs.get(0);
  }

  private static Lanes readNetdev(Field json) {
    if (!json.get("statistics").isPresent()) {
      throw json.refusal("it has no statistics, which the command writes only with --raw");
    }
    List<Statistic> entries =
        json.get("statistics")
            .list(entry -> new Statistic(entry.get("name").text(), entry.get("value").unsigned()));
    return Lanes.of(
        new Statistics(
            ImmutableList.copyOf(entries), ImmutableList.copyOf(Json.readProblems(json))));
  }

  public static ObjectNode of(LanesReport report, boolean raw) {
    ObjectNode json = Json.object();
    ArrayNode lanes = json.putArray("lanes");
    for (LanesReport.Entry entry : report.entries()) {
      entry.lanes().lanes().forEach(lane -> lanes.add(lane(entry, lane)));
    }
    json.set("netdevs", Json.array(report.entries(), entry -> netdev(entry, raw)));
    json.set(
        "ports",
        Json.array(
            report.ports(),
            port ->
                Json.object(
                    "device", port.portId().device(),
                    "port", port.portId().number(),
                    "netdevs", port.netdevs(),
                    "whyNoLanes", port.whyNoLanes())));
    json.set("problems", Json.problems(report.problems()));
    return json;
  }

  private static ObjectNode lane(LanesReport.Entry entry, Lane lane) {
    ObjectNode json = Json.object("netdev", entry.netdev(), "priority", lane.priority());
    json.setAll(readings(lane::flow, ALL));
    json.put("trafficAliased", lane.rx().isTrafficAliased() || lane.tx().isTrafficAliased());
    entry
        .delta()
        .flatMap(delta -> delta.lane(lane.priority()))
        .ifPresent(delta -> json.set("delta", changes(delta::flow, ALL)));
    return json;
  }

  private static ObjectNode netdev(LanesReport.Entry entry, boolean raw) {
    ObjectNode pause = readings(entry.lanes()::globalPause, PAUSE);
    ObjectNode json =
        Json.object(
            "netdev",
            entry.netdev(),
            "whyNoLanes",
            entry.lanes().whyNoLanes(),
            "globalPause",
            pause);
    entry
        .delta()
        .ifPresent(
            delta -> {
              pause.set("delta", changes(delta::globalPause, PAUSE));
              json.put("elapsedSeconds", Json.seconds(delta.elapsed()));
            });
    if (raw) {
      json.set(
          "statistics",
          Json.array(
              entry.lanes().statistics().entries(),
              statistic ->
                  Json.object("name", statistic.name(), "value", statistic.reading().value())));
      json.set("problems", Json.problems(entry.lanes().statistics().problems()));
    }
    return json;
  }

  private static ObjectNode readings(Function<Direction, Flow> flows, List<LaneMetric> metrics) {
    ObjectNode json = Json.object();
    for (LaneMetric metric : metrics) {
      for (Direction direction : Direction.values()) {
        json.set(key(direction, metric.name()), Json.value(flows.apply(direction).reading(metric)));
      }
    }
    return json;
  }

  private static ObjectNode changes(
      Function<Direction, FlowDelta> flows, List<LaneMetric> metrics) {
    ObjectNode json = Json.object();
    for (Direction direction : Direction.values()) {
      FlowDelta flow = flows.apply(direction);
      for (LaneMetric metric : metrics) {
        json.set(key(direction, metric.name()), Json.value(change(flow.changes().get(metric))));
      }
      json.set(key(direction, "PAUSED_FRACTION"), Json.value(flow.pausedFraction()));
      if (metrics.contains(LaneMetric.BYTES)) {
        json.set(key(direction, "BYTE_SHARE"), Json.value(flow.byteShare()));
        json.set(key(direction, "PACKET_SHARE"), Json.value(flow.packetShare()));
      }
    }
    return json;
  }

  private static @Nullable JsonNode change(@Nullable Change change) {
    return change == null ? null : DeltaJson.change(change);
  }

  private static String key(Direction direction, String name) {
    return UPPER_UNDERSCORE.to(LOWER_CAMEL, direction + "_" + name);
  }
}
