package io.rdmamap.cli.internal.settings;

import io.rdmamap.RdmaHost;
import io.rdmamap.RdmaSettings;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciFunction;
import io.rdmamap.settings.CgroupLimit;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.NetdevSettings;
import io.rdmamap.settings.PciHop;
import io.rdmamap.settings.PciSettings;
import io.rdmamap.settings.ProcessLimits;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import picocli.CommandLine.Command;

/** {@code rdmamap settings}. */
@Command(
    name = "settings",
    description = "Shows MTUs, PCI paths and a process's limits, which doctor judges.",
    footer = {"%nExamples:", "  rdmamap settings", "  rdmamap settings --pid 4211 --json"})
public final class SettingsCommand extends HostCommand {
  @Override
  protected int run(Target target, Output output) {
    RdmaHost host = target.host();
    Inventory inventory = host.inventory();
    HostSettings settings = RdmaSettings.read(host, inventory);
    if (json()) {
      output.json(settings);
      return 0;
    }
    if (inventory.devices().isEmpty()) {
      reportNoDevices(host, output);
      output.line("");
    }
    for (Table table : List.of(netdevs(settings, inventory), pci(settings))) {
      if (!table.isEmpty()) {
        table.print(output);
        output.line("");
      }
    }
    others(settings).print(output, false);
    output.problems(settings.problems());
    return 0;
  }

  private static Table netdevs(HostSettings settings, Inventory inventory) {
    Table table =
        new Table(
            "NETDEV",
            "PORTS",
            "STATE",
            ">CARRIER CHANGES",
            ">SPEED",
            ">MTU",
            "RDMA MTU",
            "SUBNETS",
            "ARP");
    for (NetdevSettings netdev : settings.netdevs()) {
      table.row(
          netdev.name(),
          netdev.portIds(),
          netdev.operationalState(),
          netdev.carrierChanges(),
          Units.scaled(netdev.bitsPerSecond().stream().asDoubleStream().findFirst(), "b/s"),
          netdev.mtu(),
          inventory.port(netdev.portIds().get(0)).stream()
              .flatMapToInt(port -> port.derivedMtu().stream())
              .mapToObj(mtu -> mtu + " (derived)")
              .findFirst(),
          netdev.subnets(),
          netdev.arp().entrySet());
    }
    return table;
  }

  /** One row for each link between a function and the root. */
  private static Table pci(HostSettings settings) {
    Table table =
        new Table(
            "FUNCTION",
            "KIND",
            "SUBSYSTEM",
            "DRIVER",
            "IOMMU",
            ">VFS",
            "LINK TO",
            "RUNS AT",
            "BOTH ENDS CAN",
            "ACS");
    for (PciSettings each : settings.pciFunctions()) {
      PciFunction function = each.function();
      if (each.kind() == PciSettings.Kind.BRIDGE || function.physicalFunction().isPresent()) {
        continue;
      }
      for (PciHop hop : settings.pathOf(function)) {
        boolean own = hop.lower().equals(function);
        Optional<PciSettings> upper = hop.upper().flatMap(up -> settings.pciFunction(up.address()));
        table.row(
            own ? function.address() : "",
            own ? each.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ') : "",
            own ? subsystem(function) : "",
            own ? function.driver() : "",
            own ? iommu(each) : "",
            own ? virtualFunctions(each) : "",
            hop.upper().map(PciFunction::address),
            hop.current(),
            hop.best(),
            upper
                .filter(bridge -> bridge.acsControl().isPresent())
                .map(bridge -> bridge.redirectsPeerTraffic() ? "redirects" : "direct"));
      }
    }
    return table;
  }

  private static Optional<String> subsystem(PciFunction function) {
    return Units.pciId(function.subsystemVendorId())
        .flatMap(maker -> Units.pciId(function.subsystemDeviceId()).map(id -> maker + ":" + id));
  }

  private static Optional<String> iommu(PciSettings function) {
    return function.iommuGroup().stream()
        .mapToObj(
            group -> "group " + group + function.iommuType().map(type -> ", " + type).orElse(""))
        .findFirst();
  }

  private static Optional<String> virtualFunctions(PciSettings each) {
    return each.totalVirtualFunctions().stream()
        .mapToObj(total -> each.function().virtualFunctions().size() + " of " + total)
        .findFirst();
  }

  private static Table others(HostSettings settings) {
    Table table = new Table("", "");
    table.row("namespace mode", settings.namespaceMode());
    table.row("peer memory", settings.peerMemory().map(on -> on ? "loaded" : "not loaded"));
    table.row("machine", settings.virtualMachine().map(on -> on ? "virtual" : "bare metal"));
    ProcessLimits process = settings.process().orElse(ProcessLimits.UNKNOWN);
    table.row(
        "locked memory",
        bytes(process.lockedMemory())
            + " (hard limit "
            + bytes(process.hardLockedMemory())
            + (process.mayLockAnyMemory().orElse(false) ? "; lifted by CAP_IPC_LOCK)" : ")"));
    table.row("cgroup", process.cgroup());
    for (CgroupLimit limit : process.cgroupLimits()) {
      table.row(
          "  " + limit.device() + " " + limit.resource(),
          Table.text(limit.used()) + " of " + limit.limit() + " in " + limit.cgroup());
    }
    return table;
  }

  private static String bytes(OptionalLong limit) {
    return limit.orElse(0) == ProcessLimits.UNLIMITED
        ? "unlimited"
        : Units.scaled(limit.stream().asDoubleStream().findFirst(), "B");
  }
}
