package io.rdmamap.cli.internal.fabric;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.fabric.FabricGraph;
import io.rdmamap.fabric.FabricLink;
import io.rdmamap.fabric.FabricNode;
import io.rdmamap.fabric.OddRail;
import io.rdmamap.fabric.PortErrors;
import io.rdmamap.fabric.Sweep;
import io.rdmamap.json.internal.CountersJson;
import io.rdmamap.json.internal.Json;
import java.util.Map;

/** The JSON of the fabric's commands. */
final class FabricJson {
  private FabricJson() {}

  private static ObjectNode name(FabricNode node) {
    return Json.object("nodeGuid", node.nodeGuid(), "description", node.description());
  }

  private static ObjectNode end(FabricLink.End end) {
    return name(end.node()).put("port", end.port());
  }

  static ObjectNode node(FabricNode node) {
    return Json.merge(
        name(node),
        Json.object(
            "nodeType", node.nodeType(),
            "systemImageGuid", node.systemImageGuid(),
            "host", node.hostName(),
            "portCount", node.portCount(),
            "ports",
                Json.array(
                    node.ports(),
                    port ->
                        Json.object(
                            "number", port.number(),
                            "lid", port.lid(),
                            "portGuid", port.portGuid(),
                            "via", port.via()))));
  }

  /** Returns what {@code rdmamap counters} prints, with each port's node. */
  static ObjectNode counters(CounterSnapshot snapshot, Map<String, String> descriptions) {
    ObjectNode json = CountersJson.of(snapshot);
    for (JsonNode port : json.get("ports")) {
      String guid = port.get("device").asText();
      ((ObjectNode) port).put("nodeGuid", guid).put("description", descriptions.get(guid));
    }
    return json;
  }

  static ObjectNode link(FabricLink link) {
    return Json.object(
        "a", end(link.a()),
        "b", end(link.b()),
        "state", Json.known(link.state(), PortState.UNKNOWN),
        "rate", link.rate(),
        "bitsPerSecond", link.rate().map(LinkRate::bitsPerSecond),
        "width", link.rate().map(LinkRate::width),
        "speed", link.rate().flatMap(LinkRate::speed),
        "bestRate", link.bestRate(),
        "slow", link.rate().flatMap(known -> link.bestRate()).map(known -> link.isSlow()));
  }

  static ObjectNode localLink(PortId port, FabricLink link, CounterSnapshot snapshot) {
    ObjectNode json = link(link);
    json.withObjectProperty("a").put("device", port.device());
    json.withObjectProperty("a").set("counters", countersAt(link.a(), snapshot));
    json.withObjectProperty("b").set("counters", countersAt(link.b(), snapshot));
    return json;
  }

  private static JsonNode countersAt(FabricLink.End end, CounterSnapshot snapshot) {
    return Json.value(
        snapshot.port(end.id().portId()).map(port -> values(port.group(CounterGroup.PORT))));
  }

  private static ObjectNode values(CounterSet counters) {
    ObjectNode json = Json.object();
    counters.counters().forEach(each -> json.set(each.name(), Json.value(each.reading())));
    return json;
  }

  static ObjectNode oddRail(OddRail rail) {
    return Json.object(
        "host", rail.host(),
        "rail", rail.rail(),
        "switch", rail.link().map(link -> end(link.b())),
        "usualSwitch", name(rail.usualSwitch()));
  }

  static ObjectNode tiers(String host, FabricGraph graph) {
    return Json.object(
        "host",
        host,
        "tiers",
        Json.array(graph.tiersAbove(host), tier -> Json.array(tier, FabricJson::name)));
  }

  static ObjectNode errors(Sweep sweep) {
    return Json.object(
        "ports", Json.array(sweep.errors(), FabricJson::port),
        "problems", Json.problems(sweep.problems()));
  }

  static ObjectNode moved(Sweep sweep) {
    return Json.object(
        "ports", Json.array(sweep.moved(), port -> port(port).set("moved", changes(port))),
        "addedNodes", Json.array(sweep.addedNodes(), FabricJson::name),
        "removedNodes", Json.array(sweep.removedNodes(), FabricJson::name),
        "addedLinks", Json.array(sweep.addedLinks(), FabricJson::ends),
        "removedLinks", Json.array(sweep.removedLinks(), FabricJson::ends),
        "problems", Json.problems(sweep.problems()));
  }

  private static ObjectNode ends(FabricLink link) {
    return Json.object("a", end(link.a()), "b", end(link.b()));
  }

  private static ObjectNode port(PortErrors port) {
    return Json.merge(
        end(port.end()),
        Json.object(
            "peer", port.peer().map(FabricJson::end),
            "counters", values(port.counters()),
            "saturated",
                port.counters().counters().stream()
                    .filter(each -> each.reading().isSaturated())
                    .map(Counter::name)
                    .toList()));
  }

  private static ObjectNode changes(PortErrors port) {
    ObjectNode json = Json.object();
    port.moved()
        .forEach(
            (name, change) ->
                json.set(
                    name,
                    Json.object("kind", change.kind(), "increase", change.minimumIncrease())));
    return json;
  }
}
