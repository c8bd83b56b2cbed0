package io.rdmamap.cli.internal.fabric;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.fabric.FabricGraph;
import io.rdmamap.fabric.FabricLink;
import io.rdmamap.fabric.FabricNode;
import io.rdmamap.fabric.FabricPort;
import io.rdmamap.fabric.OddRail;
import io.rdmamap.fabric.PortErrors;
import io.rdmamap.fabric.Sweep;
import java.util.Map;
import java.util.Optional;

/** The JSON of the fabric's commands. */
final class FabricJson {
  private FabricJson() {}

  private static Map<String, Object> name(FabricNode node) {
    return Json.object("nodeGuid", node.nodeGuid(), "description", node.description());
  }

  private static Map<String, Object> end(FabricLink.End end) {
    return Json.with(name(end.node()), "port", end.port());
  }

  static Map<String, Object> node(FabricNode node) {
    Map<String, Object> rest =
        Json.object(
            "nodeType", node.nodeType(),
            "systemImageGuid", node.systemImageGuid(),
            "host", node.hostName(),
            "portCount", node.portCount(),
            "ports", Json.array(node.ports(), FabricJson::port));
    return Json.merge(name(node), rest);
  }

  private static Map<String, Object> port(FabricPort port) {
    return Json.object(
        "number", port.number(), "lid", port.lid(), "portGuid", port.portGuid(), "via", port.via());
  }

  /** Returns what {@code rdmamap counters} prints, with each port's node. */
  static ObjectNode counters(CounterSnapshot snapshot, Map<String, String> descriptions) {
    ObjectNode json = Json.tree(snapshot).without("taken");
    for (JsonNode port : json.get("ports")) {
      String guid = port.get("device").asText();
      ((ObjectNode) port).put("nodeGuid", guid).put("description", descriptions.get(guid));
    }
    return json;
  }

  static Map<String, Object> link(FabricLink link) {
    return Json.object(
        "a", end(link.a()),
        "b", end(link.b()),
        "state", Optional.of(link.state()).filter(PortState::isKnown),
        "rate", link.rate(),
        "bitsPerSecond", link.rate().map(LinkRate::bitsPerSecond),
        "width", link.rate().map(LinkRate::width),
        "speed", link.rate().flatMap(LinkRate::speed),
        "bestRate", link.bestRate(),
        "slow", link.rate().flatMap(known -> link.bestRate()).map(known -> link.isSlow()));
  }

  static Map<String, Object> localLink(PortId port, FabricLink link, CounterSnapshot snapshot) {
    Map<String, Object> json = link(link);
    Map<String, Object> near = Json.with(end(link.a()), "device", port.device());
    json.put("a", Json.with(near, "counters", countersAt(link.a(), snapshot)));
    json.put("b", Json.with(end(link.b()), "counters", countersAt(link.b(), snapshot)));
    return json;
  }

  private static Optional<Object> countersAt(FabricLink.End end, CounterSnapshot snapshot) {
    return snapshot.port(end.id()).map(port -> values(port.group(CounterGroup.PORT)));
  }

  private static Map<String, Reading> values(CounterSet set) {
    return set.counters().stream().collect(toImmutableMap(Counter::name, Counter::reading));
  }

  static Map<String, Object> oddRail(OddRail rail) {
    return Json.object(
        "host", rail.host(),
        "rail", rail.rail(),
        "switch", rail.link().map(link -> end(link.b())),
        "usualSwitch", name(rail.usualSwitch()));
  }

  static Map<String, Object> tiers(String host, FabricGraph graph) {
    return Json.object(
        "host",
        host,
        "tiers",
        Json.array(graph.tiersAbove(host), tier -> Json.array(tier, FabricJson::name)));
  }

  static Map<String, Object> errors(Sweep sweep) {
    return Json.object(
        "ports", Json.array(sweep.errors(), FabricJson::port),
        "problems", sweep.problems());
  }

  static Map<String, Object> moved(Sweep sweep) {
    return Json.object(
        "ports", Json.array(sweep.moved(), port -> Json.with(port(port), "moved", changes(port))),
        "addedNodes", Json.array(sweep.addedNodes(), FabricJson::name),
        "removedNodes", Json.array(sweep.removedNodes(), FabricJson::name),
        "addedLinks", Json.array(sweep.addedLinks(), FabricJson::ends),
        "removedLinks", Json.array(sweep.removedLinks(), FabricJson::ends),
        "problems", sweep.problems());
  }

  private static Map<String, Object> ends(FabricLink link) {
    return Json.object("a", end(link.a()), "b", end(link.b()));
  }

  private static Map<String, Object> port(PortErrors port) {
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

  private static Map<String, Object> changes(PortErrors port) {
    return Maps.transformValues(
        port.moved(),
        change -> Json.object("kind", change.kind(), "increase", change.minimumIncrease()));
  }
}
