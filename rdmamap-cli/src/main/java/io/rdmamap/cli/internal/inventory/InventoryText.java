package io.rdmamap.cli.internal.inventory;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.device.Bond;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.Locale;
import java.util.Optional;

/** An inventory, for people. */
public final class InventoryText {
  private InventoryText() {}

  static Table summary(Inventory inventory) {
    Table table =
        new Table(
            "PORT",
            "STATE",
            "PHYSICAL",
            "LINK",
            "RATE",
            "NETDEVS",
            "DRIVER",
            "PCI",
            ">NUMA",
            "ROLE");
    for (RdmaDevice device : inventory.devices()) {
      if (device.ports().isEmpty()) {
        table.row(
            device.name(),
            "-",
            "-",
            "-",
            "-",
            "-",
            device.driver(),
            device.pciAddress(),
            device.numaNode(),
            "-");
      }
      for (RdmaPort port : device.ports()) {
        table.row(
            port.id(),
            state(port.state()),
            port.physicalState(),
            port.linkLayer(),
            port.rate(),
            port.netdevs(),
            device.driver(),
            device.pciAddress(),
            device.numaNode(),
            Units.word(port.role()));
      }
    }
    return table;
  }

  private static String describe(Bond bond) {
    return bond.netdev()
        + bond.mode().map(mode -> " (" + mode + ")").orElse("")
        + bond.members().stream()
            .map(member -> member.netdev() + " " + Units.word(member.state()))
            .collect(joining(", ", ": ", ""));
  }

  public static Table.Cell state(PortState state) {
    Output.Style style =
        state.equals(PortState.ACTIVE)
            ? Output.Style.GOOD
            : state.equals(PortState.DOWN) ? Output.Style.BAD : Output.Style.WARNING;
    return new Table.Cell(state.name(), style);
  }

  static void details(RdmaDevice device, Output output) {
    output.line(device.name(), Output.Style.HEADING);
    Optional<PciFunction> pci = device.pciFunction();
    property(output, "node type", device.nodeType());
    property(output, "node GUID", device.nodeGuid());
    property(output, "system image GUID", device.systemImageGuid());
    property(output, "description", device.description());
    property(output, "driver", device.driver());
    property(output, "firmware", device.firmwareVersion());
    property(output, "board", device.boardId());
    property(output, "adapter type", device.hcaType());
    property(output, "hardware revision", device.hardwareRevision());
    property(output, "PCI address", device.pciAddress());
    property(output, "PCI vendor", pci.flatMap(f -> Units.pciId(f.vendorId())).map("0x"::concat));
    property(output, "PCI device", pci.flatMap(f -> Units.pciId(f.deviceId())).map("0x"::concat));
    property(output, "PCI link", pci.flatMap(PciFunction::currentLink));
    property(output, "NUMA node", device.numaNode());
    property(output, "physical function", pci.flatMap(PciFunction::physicalFunction));
    property(output, "virtual functions", pci.map(PciFunction::virtualFunctions));
    property(output, "auxiliary ID", device.auxiliaryId());
    for (CharDevice node : device.charDevices()) {
      String numbers =
          node.major().isPresent()
              ? " " + Table.text(node.major()) + ":" + Table.text(node.minor())
              : "";
      property(
          output,
          "character device",
          node.path() + numbers + (node.isPresent() ? "" : " (not in /dev)"));
    }
    device.ports().forEach(port -> details(port, output));
  }

  private static void details(RdmaPort port, Output output) {
    output.line("  port " + port.number(), Output.Style.HEADING);
    property(output, "  role", Units.word(port.role()));
    property(output, "  bond", port.bond().map(InventoryText::describe));
    property(output, "  state", port.state() + ", " + port.physicalState());
    property(output, "  link layer", port.linkLayer());
    property(output, "  rate", port.rate());
    port.derivedMtu().ifPresent(mtu -> property(output, "  RDMA MTU", mtu + " (derived)"));
    if (!port.linkLayer().equals(LinkLayer.ETHERNET)) {
      property(output, "  LID", port.lid());
      property(output, "  SM LID", port.smLid());
      property(output, "  LMC", port.lmc());
    }
    property(
        output,
        "  capabilities",
        port.capabilityMask().stream()
            .mapToObj(mask -> String.format(Locale.ROOT, "0x%08x", mask))
            .findFirst());
    property(output, "  netdevs", port.netdevs());
    for (GidEntry entry : port.gids()) {
      String address =
          entry.ipAddress().map(ip -> "  " + InetAddresses.toAddrString(ip)).orElse("");
      property(
          output,
          "  GID " + entry.index(),
          entry.gid()
              + "  "
              + entry.type()
              + entry.netdev().map(name -> "  " + name).orElse("")
              + address);
    }
  }

  private static void property(Output output, String name, Object value) {
    String text = Table.text(value);
    if (!text.equals("-")) {
      output.line("  " + Strings.padEnd(name, 19, ' ') + text);
    }
  }
}
