package io.rdmamap.cli.internal.fabric;

import com.google.common.collect.ImmutableList;
import io.rdmamap.Answer;
import io.rdmamap.fabric.FabricNode;
import io.rdmamap.fabric.NodeQuery;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that chooses nodes. */
final class NodeOption {
  @Option(
      names = "--node",
      paramLabel = "GUID",
      description =
          "A node GUID, a port GUID, a LID, a description or a host's name. Default: all.")
  private @Nullable String node;

  NodeQuery query() {
    return node == null ? NodeQuery.all() : NodeQuery.parse(node);
  }

  /** Returns at least one node. */
  Answer<ImmutableList<FabricNode>> find(AskingCommand.Session session) {
    NodeQuery query = query();
    return session.ask(fabric -> fabric.requireNodes(query));
  }
}
