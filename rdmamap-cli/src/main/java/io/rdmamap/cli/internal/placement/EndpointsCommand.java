package io.rdmamap.cli.internal.placement;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.device.GidType;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortState;
import io.rdmamap.placement.Endpoint;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.placement.GidPolicy;
import io.rdmamap.placement.Subnet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rdmamap endpoints}. */
@Command(
    name = "endpoints",
    description = "Chooses the GID index of each port, or finds the port that owns an address.",
    footer = {
      "%nExamples:",
      "  rdmamap endpoints",
      "  rdmamap endpoints --address 192.0.2.12 --json",
      "  rdmamap endpoints --subnet 10.0.0.0/8 --explain",
      "  NCCL_IB_ADDR_FAMILY=AF_INET6 rdmamap endpoints --policy nccl",
    })
public final class EndpointsCommand extends HostCommand {
  enum Policy {
    UCX,
    NCCL
  }

  @Option(names = "--address", paramLabel = "IP", description = "One of this host's addresses.")
  private @Nullable String address;

  @Option(
      names = "--subnet",
      paramLabel = "CIDR",
      split = ",",
      description = "Take only addresses in these subnets.")
  private List<String> subnets = new ArrayList<>();

  @Option(
      names = "--exclude-subnet",
      paramLabel = "CIDR",
      split = ",",
      description = "Take no address in these subnets.")
  private List<String> excluded = new ArrayList<>();

  @Option(names = "--netdev", paramLabel = "NAME", description = "Take only this interface's GIDs.")
  private @Nullable String netdev;

  @Option(
      names = "--policy",
      paramLabel = "ucx|nccl",
      description = "Whose rule to follow; nccl reads the NCCL_IB_* variables. Default: ucx.")
  private Policy policy = Policy.UCX;

  @Option(names = "--explain", description = "Say why each GID was or was not chosen.")
  private boolean explain;

  @Override
  protected int run(Target target, Output output) {
    RdmaHost host = target.host();
    Inventory read = host.inventory();
    Answer<Endpoints> all = Answer.of(host, h -> h.endpoints(read));
    Inventory inventory = withProblemsOf(all, read);
    Endpoints search = narrow(all.value());
    List<Endpoint> found = search.list();
    if (json()) {
      var result = Json.object("endpoints", Json.array(found, EndpointsCommand::toJson));
      if (explain) {
        result.put("explanation", search.explain());
      }
      output.json(Json.with(result, "problems", inventory.problems()));
      return 0;
    }
    if (inventory.devices().isEmpty()) {
      reportNoDevices(host, output);
    } else if (found.isEmpty()) {
      output.line("No GID matches." + (explain ? "" : " --explain says why."));
    } else {
      table(found).print(output);
    }
    if (explain) {
      output.line("");
      search.explain().forEach(output::line);
    }
    output.problems(inventory.problems());
    return 0;
  }

  private Endpoints narrow(Endpoints all) {
    Endpoints search = policy == Policy.NCCL ? all.using(GidPolicy.nccl(System.getenv())) : all;
    if (address != null) {
      List<String> parts =
          Splitter.on('%')
              .limit(2)
              .splitToList(CharMatcher.anyOf("[]").removeFrom(address.strip()));
      checkArgument(
          InetAddresses.isInetAddress(parts.get(0)),
          "expected an IP address such as 192.0.2.1, not \"%s\"%s",
          address,
          address.contains("/") ? "; --subnet takes a range" : "");
      search = search.withAddress(InetAddresses.forString(parts.get(0)));
      search = parts.size() == 1 ? search : search.onNetdev(parts.get(1));
    }
    search = subnets.isEmpty() ? search : search.inSubnet(parse(subnets));
    search = search.outsideSubnet(parse(excluded));
    return netdev == null ? search : search.onNetdev(netdev);
  }

  private static Subnet[] parse(List<String> subnets) {
    return subnets.stream().map(Subnet::parse).toArray(Subnet[]::new);
  }

  private static Object toJson(Endpoint endpoint) {
    return Json.object(
        "device", endpoint.portId().device(),
        "port", endpoint.portId().number(),
        "gidIndex", endpoint.gidIndex(),
        "netdev", endpoint.netdev(),
        "address", endpoint.address().map(InetAddresses::toAddrString),
        "gid", endpoint.gid().gid(),
        "type", Optional.of(endpoint.gid().type()).filter(GidType::isKnown),
        "state", Optional.of(endpoint.state()).filter(PortState::isKnown),
        "reason", endpoint.reason());
  }

  private static Table table(List<Endpoint> endpoints) {
    Table table = new Table("PORT", "STATE", ">GID INDEX", "TYPE", "NETDEV", "ADDRESS");
    for (Endpoint each : endpoints) {
      table.row(
          each.portId(),
          each.state(),
          each.gidIndex(),
          each.gid().type(),
          each.netdev(),
          each.address().map(InetAddresses::toAddrString));
    }
    return table;
  }
}
