package io.rdmamap.agent.dra;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/**
 * All that the driver asks of the API server, and so all that its RBAC rules allow. A request that
 * fails throws an {@code RdmaException}.
 */
interface Cluster extends AutoCloseable {
  Optional<JsonNode> node(String name);

  Optional<JsonNode> pod(String namespace, String name);

  Optional<JsonNode> claim(String namespace, String name);

  /** Returns this driver's ResourceSlices of a node. */
  List<JsonNode> slices(String node);

  /** Calls back whenever {@link #slices} may have changed, until this is closed. */
  void watchSlices(String node, Runnable changed);

  /** Replaces the slice if it has a {@code resourceVersion}, and else creates it. */
  void writeSlice(JsonNode slice);

  void deleteSlice(String name);

  @Override
  void close();
}
