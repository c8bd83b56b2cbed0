package io.rdmamap.cli.internal.lane;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.ethtool.Lane;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.ethtool.Lanes;
import io.rdmamap.ethtool.LanesDelta;
import io.rdmamap.ethtool.PortLanes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What {@code rdmamap lanes} prints, whether it came from a host or a file.
 *
 * @param source the host's {@link LaneSnapshot}, or the file's {@link Lanes}
 */
record LanesReport(
    Object source, List<Entry> entries, List<PortLanes> ports, List<Problem> problems) {
  /** One netdev. A file's has no name unless the user gave one. */
  record Entry(
      Optional<String> netdev, List<PortId> ports, Lanes lanes, Optional<LanesDelta> delta) {}

  static LanesReport of(LaneSnapshot snapshot, Map<String, LanesDelta> deltas) {
    List<PortLanes> ports = snapshot.ports().values().asList();
    List<Entry> entries = new ArrayList<>();
    for (var netdev : snapshot.netdevs().entrySet()) {
      String name = netdev.getKey();
      List<PortId> above =
          ports.stream().filter(p -> p.netdevs().contains(name)).map(PortLanes::portId).toList();
      Optional<LanesDelta> delta = Optional.ofNullable(deltas.get(name));
      entries.add(new Entry(Optional.of(name), above, netdev.getValue(), delta));
    }
    return new LanesReport(snapshot, entries, ports, snapshot.problems());
  }

  /** Returns the source's JSON, with the changes and with {@code roce} in each lane. */
  ObjectNode toJson(RoceLanes roce, boolean raw) {
    ObjectNode json = Json.tree(source).without(List.of("failures", "taken"));
    Iterator<JsonNode> netdevs = json.get("netdevs").iterator();
    Iterator<JsonNode> lanes = json.get("lanes").iterator();
    for (Entry entry : entries) {
      String name = entry.netdev.orElse(null);
      ObjectNode netdev = ((ObjectNode) netdevs.next()).put("netdev", name);
      if (!raw) {
        netdev.remove(List.of("statistics", "problems"));
      }
      if (entry.delta.isPresent()) {
        ObjectNode delta = Json.tree(entry.delta.get());
        netdev.withObjectProperty("globalPause").set("delta", delta.get("globalPause"));
        netdev.set("elapsedSeconds", delta.get("elapsedSeconds"));
      }
      Set<Integer> marked = roce.priorities(name);
      for (Lane lane : entry.lanes.lanes()) {
        ObjectNode node = ((ObjectNode) lanes.next()).put("netdev", name);
        entry.delta.flatMap(d -> d.lane(lane.priority())).ifPresent(d -> node.putPOJO("delta", d));
        node.put("roce", marked.isEmpty() ? null : marked.contains(lane.priority()));
      }
    }
    return json.putPOJO("problems", problems);
  }
}
