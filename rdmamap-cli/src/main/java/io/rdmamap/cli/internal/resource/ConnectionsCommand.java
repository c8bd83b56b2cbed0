package io.rdmamap.cli.internal.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.MergedConnection;
import io.rdmamap.netlink.RdmaNetlink;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap connections}. */
@Command(
    name = "connections",
    description =
        "Lists rdma_cm listeners and connections with their processes, like netstat -natp.",
    footer = {
      "%nExamples:",
      "  rdmamap connections",
      "  rdmamap connections --state listen",
      "  rdmamap connections --device mlx5_0 --process java --json",
    })
public final class ConnectionsCommand extends HostCommand {
  @Option(
      names = {"-s", "--state"},
      paramLabel = "STATE",
      split = ",",
      description = "Show only these states, such as LISTEN or CONNECT.")
  private List<String> states = new ArrayList<>();

  @Mixin private OwnerOptions owners = new OwnerOptions();

  @Option(
      names = "--merge",
      negatable = true,
      description =
          "Show a wildcard listener once, not on each device. Default: in the table, not in JSON.")
  private @Nullable Boolean merge;

  @Override
  protected int run(Target target, Output output) {
    Predicate<ConnectionState> inState = OwnerOptions.states(states, ConnectionState.known());
    Listing<Connection> all;
    try (var netlink = RdmaNetlink.open(target.host())) {
      all = netlink.connections();
    }
    List<Connection> kept =
        all.entries().stream()
            .filter(id -> inState.test(id.state()) && owners.keeps(id.owner()))
            .toList();
    boolean merged = merge != null ? merge : !json();
    List<Row> rows =
        merged
            ? MergedConnection.merge(kept).stream()
                .map(m -> new Row(m.connection(), m.devices()))
                .toList()
            : kept.stream().map(id -> new Row(id, List.of(id.device()))).toList();
    // Problems with no entry at all mean that nothing was read, not that there is nothing.
    boolean failed = all.completeDevices().isEmpty() && !all.problems().isEmpty();

    if (json()) {
      output.json(
          Json.object(
              "connections", Json.array(rows, row -> toJson(row, merged)),
              "completeDevices", all.completeDevices(),
              "problems", all.problems()));
      return failed ? FAILED : 0;
    }
    if (!rows.isEmpty()) {
      table(rows).print(output);
    } else if (all.completeDevices().isEmpty() && !failed) {
      reportNoDevices(target.host(), output);
    } else if (!all.entries().isEmpty()) {
      output.line("No connection matches.");
    } else if (!failed) {
      output.line(
          "No rdma_cm listeners or connections. NCCL and MPI use none: try 'rdmamap queues'.");
    }
    output.problems(all.problems());
    return failed ? FAILED : 0;
  }

  private record Row(Connection id, List<String> devices) {}

  private static ObjectNode toJson(Row row, boolean merged) {
    ObjectNode json = Json.tree(row.id).putPOJO("devices", row.devices);
    return merged && row.id.isWildcardListener() ? json.putNull("device").putNull("id") : json;
  }

  private static Table table(List<Row> rows) {
    var table = new Table("PROTO", "DEVICE", "NETDEV", "LOCAL", "PEER", "STATE", ">QP", "PROCESS");
    for (Row row : rows) {
      Connection id = row.id;
      table.row(
          id.portSpace().name().toLowerCase(Locale.ROOT),
          id.port().isPresent() ? id.device() + "/" + id.port().getAsInt() : row.devices,
          id.netdev(),
          id.source(),
          id.destination()
              .filter(peer -> !peer.isWildcard() || peer.port() != 0)
              .map(Object::toString)
              .orElse("*"),
          id.state(),
          id.qpNumber(),
          id.owner());
    }
    return table;
  }
}
