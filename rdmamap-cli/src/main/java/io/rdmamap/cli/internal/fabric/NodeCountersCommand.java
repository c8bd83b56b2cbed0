package io.rdmamap.cli.internal.fabric;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.cli.internal.counter.CountersText;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Scope;
import io.rdmamap.fabric.FabricNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap fabric counters}. */
@Command(
    name = "counters",
    description = "Reads the counters of all ports of any adapter or switch.",
    footer = {
      "%nExamples:",
      "  rdmamap fabric counters --node 0x0002c90300000030 --total",
      "  rdmamap fabric counters --node leaf01 --json",
    })
final class NodeCountersCommand extends AskingCommand {
  @Mixin private NodeOption option = new NodeOption();

  @Option(
      names = "--total",
      arity = "0..1",
      fallbackValue = "device",
      paramLabel = "SCOPE",
      description = "Also sum each node's ports; with adapter, each card's; with host, all found.")
  private @Nullable Scope total;

  @Option(
      names = {"-a", "--all"},
      description = "Also show the counters that are 0. JSON always has them.")
  private boolean all;

  @Override
  void run(Session session, Output output) {
    var found = option.find(session);
    CounterSnapshot snapshot = option.counters(session);
    if (json()) {
      Map<String, String> names =
          found.value().stream()
              .collect(toImmutableMap(node -> node.nodeGuid().toString(), FabricNode::description));
      ObjectNode json = FabricJson.counters(snapshot, names);
      if (total != null) {
        json.putPOJO("totals", snapshot.totals(total));
      }
      output.json(json);
      return;
    }
    found.value().forEach(node -> output.line(node.nodeGuid() + " is " + node.description()));
    output.line("");
    new CountersText(all, true).print(snapshot, output);
    if (total != null) {
      output.line("");
      new CountersText(all, true).print(snapshot.totals(total), output);
    }
    output.problems(snapshot.problems());
  }
}
