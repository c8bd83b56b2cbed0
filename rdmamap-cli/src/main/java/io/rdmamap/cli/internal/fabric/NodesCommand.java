package io.rdmamap.cli.internal.fabric;

import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.fabric.FabricNode;
import io.rdmamap.fabric.FabricPort;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code rdmamap fabric nodes}. */
@Command(
    name = "nodes",
    description = "Lists the adapters and switches of every subnet that this host is on.",
    footer = {
      "%nExamples:",
      "  rdmamap fabric nodes",
      "  rdmamap fabric nodes --node node07 --json"
    })
final class NodesCommand extends AskingCommand {
  @Mixin private NodeOption option = new NodeOption();

  @Override
  void run(Session session, Output output) {
    var found = option.find(session);
    if (json()) {
      output.json(
          Json.object(
              "nodes", Json.array(found.value(), FabricJson::node),
              "problems", found.problems()));
      return;
    }
    Table table =
        new Table("NODE GUID", "TYPE", ">PORT", ">LID", "PORT GUID", "VIA", "DESCRIPTION");
    for (FabricNode node : found.value()) {
      for (FabricPort port : node.ports()) {
        table.row(
            node.nodeGuid(),
            node.nodeType(),
            port.number(),
            port.lid(),
            port.portGuid(),
            port.via(),
            node.description());
      }
    }
    table.print(output);
    output.problems(found.problems());
  }
}
