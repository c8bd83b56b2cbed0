package io.rdmamap.cli.internal.inventory;

import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rdmamap list}. */
@Command(
    name = "list",
    description = "Lists devices, ports and their netdevs.",
    footer = {
      "%nExamples:",
      "  rdmamap list",
      "  rdmamap list --long --device mlx5_0",
      "  rdmamap list --netdev bond0.77",
      "  rdmamap list --root /host --json",
    })
public final class ListCommand extends HostCommand {
  @Option(
      names = {"-l", "--long"},
      description = "Show every property, with GIDs and character devices.")
  private boolean details;

  @Option(
      names = "--netdev",
      paramLabel = "NAME",
      description = "Show only the ports behind this interface.")
  private @Nullable String netdev;

  @Override
  protected int run(Target target, Output output) {
    RdmaHost host = target.host();
    Inventory inventory = netdev == null ? host.inventory() : behind(netdev, host);
    if (json()) {
      output.json(inventory);
      return 0;
    }
    if (inventory.devices().isEmpty() && netdev != null) {
      output.line(
          "No RDMA port "
              + (inventory.isComplete() ? "is" : "could be found")
              + " behind the netdev "
              + netdev
              + ".");
    } else if (inventory.devices().isEmpty()) {
      reportNoDevices(host, output);
    } else if (details) {
      inventory.devices().forEach(device -> InventoryText.details(device, output));
    } else {
      InventoryText.summary(inventory).print(output);
    }
    output.problems(inventory.problems());
    return 0;
  }

  private static Inventory behind(String netdev, RdmaHost host) {
    Answer<List<PortId>> ports = Answer.of(host, h -> h.portsOf(netdev));
    DeviceFilter only = DeviceFilter.onlyPorts(ports.value());
    return withProblemsOf(ports, host.toBuilder().filter(only).build().inventory());
  }
}
