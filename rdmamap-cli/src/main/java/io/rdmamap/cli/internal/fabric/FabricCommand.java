package io.rdmamap.cli.internal.fabric;

import io.rdmamap.cli.internal.command.Version;
import picocli.CommandLine.Command;

/** {@code rdmamap fabric}. */
@Command(
    name = "fabric",
    description = "Asks the InfiniBand fabric about any node, link or counter. It only reads.",
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      NodesCommand.class,
      NodeCountersCommand.class,
      LinksCommand.class,
      ErrorsCommand.class
    },
    footer = {
      "%nIt needs the right to open /dev/infiniband/umad*, which usually means root.",
      "%nExamples:",
      "  rdmamap fabric counters --node 0x0002c90300000030 --total",
      "  rdmamap fabric links --simulate gpu-node",
    })
public final class FabricCommand {}
