package io.rdmamap.cli.internal.fabric;

import com.google.common.collect.ImmutableList;
import io.rdmamap.Answer;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.fabric.FabricNode;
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

  CounterSnapshot counters(AskingCommand.Session session) {
    return session.ask(fabric -> node == null ? fabric.counters() : fabric.counters(node));
  }

  /** Returns at least one node. */
  Answer<ImmutableList<FabricNode>> find(AskingCommand.Session session) {
    return session.ask(fabric -> fabric.requireNodes(node));
  }
}
