package io.rdmamap.agent.dra;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.rdmamap.device.RdmaException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Makes a node's ResourceSlices say what it can give. It compares with the API server, and never
 * with what it last sent: a kubelet that starts deletes them. Not thread-safe.
 */
final class Publisher {
  private final String node;
  private final Cluster cluster;
  private final Consumer<String> log;
  private Map<String, String> withheld = Map.of();

  Publisher(String node, Cluster cluster, Consumer<String> log) {
    this.node = node;
    this.cluster = cluster;
    this.log = log;
  }

  /** Writes nothing if the slices are right. A call that fails half way is mended by the next. */
  void publish(Supply supply) {
    Map<String, String> before = withheld;
    withheld = supply.withheld();
    Maps.difference(withheld, before)
        .entriesOnlyOnLeft()
        .forEach((device, why) -> log.accept("does not offer " + device + ": " + why));

    List<JsonNode> stored = cluster.slices(node);
    long generation =
        stored.stream().mapToLong(s -> s.at("/spec/pool/generation").asLong()).max().orElse(0);
    if (!specs(stored).equals(specs(supply.slices(node, generation, withheld.keySet())))) {
      // The scheduler heeds only the newest generation, and so never sees old and new mixed.
      replace(stored, supply.slices(node, generation + 1, withheld.keySet()));
    }
  }

  private void replace(List<JsonNode> stored, List<JsonNode> wanted) {
    JsonNode owner =
        cluster
            .node(node)
            .orElseThrow(() -> new RdmaException("the cluster has no node named " + node));
    Map<String, JsonNode> old = Maps.newHashMap(Maps.uniqueIndex(stored, Publisher::name));
    for (JsonNode slice : wanted) {
      ObjectNode metadata = slice.withObject("/metadata");
      // So that the slices go when the node does.
      metadata
          .putArray("ownerReferences")
          .addObject()
          .put("apiVersion", "v1")
          .put("kind", "Node")
          .put("name", node)
          .put("uid", owner.at("/metadata/uid").asText())
          .put("controller", true);
      JsonNode predecessor = old.remove(name(slice));
      if (predecessor != null) {
        metadata.set("resourceVersion", predecessor.at("/metadata/resourceVersion"));
      }
      cluster.writeSlice(slice);
    }
    old.keySet().forEach(cluster::deleteSlice);
    int devices = wanted.stream().mapToInt(slice -> slice.at("/spec/devices").size()).sum();
    log.accept("published " + devices + " port(s) of the node " + node);
  }

  private static Map<String, JsonNode> specs(List<JsonNode> slices) {
    return Maps.transformValues(Maps.uniqueIndex(slices, Publisher::name), Publisher::spec);
  }

  /** The server leaves out a list that is empty. */
  private static JsonNode spec(JsonNode slice) {
    ObjectNode spec = slice.withObject("/spec").deepCopy();
    return spec.path("devices").isEmpty() ? spec.without("devices") : spec;
  }

  private static String name(JsonNode slice) {
    return slice.at("/metadata/name").asText();
  }
}
