package io.rdmamap.cli.internal.lane;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.counter.Change;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.Flow;
import io.rdmamap.ethtool.FlowDelta;
import io.rdmamap.ethtool.Lane;
import io.rdmamap.ethtool.LaneMetric;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code rdmamap lanes}. */
final class LanesJson {
  private static final List<LaneMetric> ALL = List.of(LaneMetric.values());
  private static final List<LaneMetric> PAUSE =
      List.of(LaneMetric.PAUSE_FRAMES, LaneMetric.PAUSE_MICROS, LaneMetric.PAUSE_TRANSITIONS);

  private LanesJson() {}

  static ObjectNode of(LanesReport report, boolean raw) {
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
              json.put("elapsedSeconds", Units.seconds(delta.elapsed()));
            });
    if (raw) {
      json.set(
          "statistics",
          Json.array(
              entry.lanes().statistics().entries(),
              statistic ->
                  Json.object("name", statistic.name(), "value", statistic.reading().value())));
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

  private static @Nullable ObjectNode change(@Nullable Change change) {
    return change == null
        ? null
        : Json.object(
            "kind", change.kind(), "increase", change.increase(), "perSecond", change.perSecond());
  }

  private static String key(Direction direction, String name) {
    return UPPER_UNDERSCORE.to(LOWER_CAMEL, direction + "_" + name);
  }
}
