package io.rdmamap.cli.internal.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/** An inventory, for programs. */
public final class InventoryJson {
  private InventoryJson() {}

  static ObjectNode of(Inventory inventory) {
    return Json.object(
        "devices",
        Json.array(inventory.devices(), InventoryJson::device),
        "problems",
        Json.problems(inventory.problems()));
  }

  private static ObjectNode device(RdmaDevice device) {
    return Json.object(
        "name", device.name(),
        "nodeType", known(device.nodeType(), NodeType.UNKNOWN),
        "nodeGuid", device.nodeGuid(),
        "systemImageGuid", device.systemImageGuid(),
        "description", device.description(),
        "firmwareVersion", device.firmwareVersion(),
        "boardId", device.boardId(),
        "hcaType", device.hcaType(),
        "hardwareRevision", device.hardwareRevision(),
        "driver", device.driver(),
        "pciAddress", device.pciAddress(),
        "numaNode", device.numaNode(),
        "pci", device.pciFunction().map(InventoryJson::pci),
        "auxiliaryId", device.auxiliaryId(),
        "subFunctionNumber", device.subFunctionNumber(),
        "charDevices", Json.array(device.charDevices(), InventoryJson::charDevice),
        "ports", Json.array(device.ports(), InventoryJson::port));
  }

  private static ObjectNode pci(PciFunction pci) {
    return Json.object(
        "vendorId", pciId(pci.vendorId()),
        "deviceId", pciId(pci.deviceId()),
        "currentLink", pci.currentLink(),
        "maximumLink", pci.maximumLink(),
        "physicalFunction", pci.physicalFunction(),
        "virtualFunctionIndex", pci.virtualFunctionIndex(),
        "virtualFunctions", pci.virtualFunctions());
  }

  static Optional<String> pciId(OptionalInt id) {
    return id.stream().mapToObj(value -> String.format(Locale.ROOT, "0x%04x", value)).findFirst();
  }

  private static ObjectNode charDevice(CharDevice node) {
    return Json.object(
        "path", node.path(),
        "kind", node.kind(),
        "port", node.port(),
        "major", node.major(),
        "minor", node.minor(),
        "present", node.isPresent());
  }

  private static ObjectNode port(RdmaPort port) {
    return Json.object(
        "number", port.number(),
        "state", known(port.state(), PortState.UNKNOWN),
        "physicalState", known(port.physicalState(), PhysicalState.UNKNOWN),
        "linkLayer", known(port.linkLayer(), LinkLayer.UNKNOWN),
        "bitsPerSecond", port.rate().map(LinkRate::bitsPerSecond),
        "width", port.rate().map(LinkRate::width),
        "speed", port.rate().flatMap(LinkRate::speed),
        "lid", port.lid(),
        "smLid", port.smLid(),
        "lmc", port.lmc(),
        "capabilityMask", port.capabilityMask(),
        "netdevs", port.netdevs(),
        "gids", Json.array(port.gids(), InventoryJson::gid));
  }

  private static ObjectNode gid(GidEntry entry) {
    return Json.object(
        "index", entry.index(),
        "gid", entry.gid(),
        "type", known(entry.type(), GidType.UNKNOWN),
        "ipAddress", entry.ipAddress(),
        "netdev", entry.netdev());
  }

  public static <T> Optional<T> known(T name, T unknown) {
    return name.equals(unknown) ? Optional.empty() : Optional.of(name);
  }
}
