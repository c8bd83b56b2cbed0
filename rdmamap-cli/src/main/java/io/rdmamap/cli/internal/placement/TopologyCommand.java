package io.rdmamap.cli.internal.placement;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ListMultimap;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.ExpectationOptions;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.fabric.FabricGraph;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.PciDistance;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.Rails;
import io.rdmamap.placement.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap topology}. */
@Command(
    name = "topology",
    description =
        "Shows which ports are rails, their PCI distance from each GPU, and which GPU should use which.",
    footer = {
      "%nExamples:",
      "  rdmamap topology",
      "  rdmamap topology --device mlx5_0,mlx5_1 --json",
      "  rdmamap topology --gpu 00000000:3B:00.0",
    })
public final class TopologyCommand extends HostCommand {
  @Option(
      names = "--gpu",
      paramLabel = "ADDRESS",
      split = "[,\\s]+",
      splitSynopsisLabel = ",",
      description = "Measure from these PCI functions instead of from every GPU.")
  private List<String> addresses = new ArrayList<>();

  @Option(names = "--dot", description = "Write a drawing of the PCI tree for Graphviz.")
  private boolean dot;

  @Mixin private ExpectationOptions expected = new ExpectationOptions();

  @Override
  protected int run(Target target, Output output) {
    checkArgument(!dot || !json(), "give --dot or --json, not both");
    RdmaHost host = target.host();
    Expectation declared = expected.expectation();
    Answer<List<PciFunction>> found = Answer.of(host, this::gpus);
    Answer<Rails> judged = Answer.of(host, h -> h.rails(declared));
    List<PciFunction> gpus = found.value();
    Rails rails = judged.value();
    Inventory inventory = withProblemsOf(found, withProblemsOf(judged, rails.inventory()));
    if (dot) {
      output.out().print(FabricGraph.hostToDot(inventory, gpus));
      output.problems(inventory.problems());
      return 0;
    }
    Topology topology = Topology.ofRails(rails);
    ListMultimap<PciAddress, PortId> assigned = topology.assign(gpus);
    if (json()) {
      output.json(
          Json.object(
              "gpus",
                  Json.array(
                      gpus, gpu -> toJson(gpu, topology, rails, assigned.get(gpu.address()))),
              "ports",
                  Json.array(inventory.ports(), port -> toJson(port, inventory, topology, rails)),
              "rails", rails.all(),
              "usableRails", rails.usable(),
              "lostRails", rails.lost().values(),
              "ncclIbHca", rails.ncclIbHca(rails.all()),
              "ucxNetDevices", rails.ucxNetDevices(rails.all()),
              "problems", inventory.problems()));
      return 0;
    }
    if (inventory.ports().isEmpty()) {
      reportNoDevices(host, output);
    } else {
      ports(inventory, topology, rails).print(output);
      rails.lost().values().forEach(why -> output.line("Lost: " + why + ".", Output.Style.WARNING));
      output.line("");
      if (gpus.isEmpty()) {
        output.line("No GPU found. --gpu takes the address of any PCI function.");
      } else {
        matrix(gpus, inventory, topology, assigned).print(output);
        output.line("");
        output.line(
            "PIX one switch, PXB several switches, PHB one host bridge, NODE one NUMA node, SYS further or unknown");
      }
    }
    output.problems(inventory.problems());
    return 0;
  }

  private List<PciFunction> gpus(RdmaHost host) {
    return addresses.isEmpty()
        ? host.gpus()
        : addresses.stream().map(PciAddress::parse).distinct().map(at -> find(host, at)).toList();
  }

  private static PciFunction find(RdmaHost host, PciAddress address) {
    Answer<Optional<PciFunction>> found = Answer.of(host, h -> h.pciFunction(address));
    Optional<PciFunction> function = found.value().or(found::requireComplete);
    checkArgument(function.isPresent(), "no PCI function %s under %s", address, host.root());
    return function.get();
  }

  private static Object toJson(
      PciFunction gpu, Topology topology, Rails rails, List<PortId> assigned) {
    return Json.object(
        "pciAddress", gpu.address(),
        "numaNode", gpu.numaNode(),
        "localCpus", gpu.localCpus(),
        "distances", topology.distances(gpu),
        "nearest", topology.nearest(gpu),
        "assigned", assigned,
        "ncclIbHca", rails.ncclIbHca(assigned),
        "ucxNetDevices", rails.ucxNetDevices(assigned));
  }

  private static Object toJson(RdmaPort port, Inventory inventory, Topology topology, Rails rails) {
    RdmaDevice device = inventory.device(port.id().device()).orElseThrow();
    Optional<PortUse> use = rails.use(port.id());
    return Json.object(
        "device", device.name(),
        "port", port.number(),
        "state", Optional.of(port.state()).filter(PortState::isKnown),
        "pciAddress", device.pciAddress(),
        "numaNode", device.numaNode(),
        "localCpus", topology.localCpus(port.id()),
        "purpose", use.map(PortUse::purpose),
        "condition", use.map(PortUse::state),
        "obstacle", use.flatMap(PortUse::obstacle),
        "reason", use.map(PortUse::reason));
  }

  private static Table ports(Inventory inventory, Topology topology, Rails rails) {
    Table table = new Table("NIC", "PORT", "STATE", "PCI", ">NUMA", "CPUS", "PURPOSE", "WHY");
    int column = 0;
    for (RdmaDevice device : inventory.devices()) {
      for (RdmaPort port : device.ports()) {
        Optional<PortUse> use = rails.use(port.id());
        table.row(
            "NIC" + column++,
            port.id(),
            port.state(),
            device.pciAddress(),
            device.numaNode(),
            Units.ranges(topology.localCpus(port.id())),
            use.map(PortUse::purpose).map(Units::word),
            use.map(PortUse::reason));
      }
    }
    return table;
  }

  private static Table matrix(
      List<PciFunction> gpus,
      Inventory inventory,
      Topology topology,
      ListMultimap<PciAddress, PortId> assigned) {
    List<RdmaPort> ports = inventory.ports();
    List<String> headings = new ArrayList<>(List.of("GPU"));
    IntStream.range(0, ports.size()).forEach(column -> headings.add("NIC" + column));
    headings.addAll(List.of(">NUMA", "CPUS", "USE"));
    Table table = new Table(headings.toArray(String[]::new));
    for (PciFunction gpu : gpus) {
      Map<PortId, PciDistance> distances = topology.distances(gpu);
      List<PortId> own = assigned.get(gpu.address());
      List<Object> row = new ArrayList<>(List.of(gpu.address()));
      for (RdmaPort port : ports) {
        row.add(
            new Table.Cell(
                String.valueOf(distances.get(port.id())),
                own.contains(port.id()) ? Output.Style.GOOD : Output.Style.PLAIN));
      }
      row.addAll(List.of(gpu.numaNode(), Units.ranges(gpu.localCpus()), own));
      table.row(row.toArray());
    }
    return table;
  }
}
