package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;

/** An inventory. */
public final class InventoryJson {
  private InventoryJson() {}

  public static ObjectNode of(Inventory inventory) {
    return Json.object(
        "devices", Json.array(inventory.devices(), InventoryJson::device),
        "problems", Json.problems(inventory.problems()));
  }

  static Inventory read(Field json) {
    return Inventory.of(
        json.get("devices").required().list(InventoryJson::readDevice), Json.readProblems(json));
  }

  static ObjectNode device(RdmaDevice device) {
    ObjectNode json = Json.object("name", device.name());
    LinkJson.putName(json, "nodeType", device.nodeType(), device.nodeType().code(), NodeType::of);
    return json.setAll(
        Json.object(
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
            "pci", device.pciFunction().map(PciJson::of),
            "besideGpu", device.besideGpu(),
            "auxiliaryId", device.auxiliaryId(),
            "subFunctionNumber", device.subFunctionNumber(),
            "charDevices", Json.array(device.charDevices(), InventoryJson::charDevice),
            "ports", Json.array(device.ports(), InventoryJson::port)));
  }

  static RdmaDevice readDevice(Field json) {
    String name = json.get("name").text();
    // 0.1.0 wrote no roles.
    PortRole usual =
        json.get("pci").get("physicalFunction").isPresent()
            ? PortRole.VIRTUAL_FUNCTION
            : PortRole.PHYSICAL;
    return RdmaDevice.builder(name)
        .nodeType(LinkJson.readName(json, "nodeType", NodeType::of, NodeType::of))
        .nodeGuid(json.get("nodeGuid").textOrNull(Guid::parse))
        .systemImageGuid(json.get("systemImageGuid").textOrNull(Guid::parse))
        .description(json.get("description").textOrNull())
        .firmwareVersion(json.get("firmwareVersion").textOrNull())
        .boardId(json.get("boardId").textOrNull())
        .hcaType(json.get("hcaType").textOrNull())
        .hardwareRevision(json.get("hardwareRevision").textOrNull())
        .driver(json.get("driver").textOrNull())
        .pciFunction(PciJson.read(json))
        .besideGpu(json.get("besideGpu").isTrue())
        .auxiliaryId(json.get("auxiliaryId").textOrNull())
        .subFunctionNumber(json.get("subFunctionNumber").optionalInt())
        .charDevices(json.get("charDevices").list(InventoryJson::readCharDevice))
        .ports(json.get("ports").required().list(port -> readPort(name, usual, port)))
        .build();
  }

  private static ObjectNode charDevice(CharDevice node) {
    return Json.object(
        "path", node.path(),
        "kind", node.kind(),
        "port", node.port(),
        "major", node.major(),
        "minor", node.minor(),
        "present", node.isPresent(),
        "missing", node.isMissing());
  }

  private static CharDevice readCharDevice(Field json) {
    String path = json.get("path").text();
    return CharDevice.builder(
            json.get("kind").constant(CharDevice.Kind.class),
            path.substring(path.lastIndexOf('/') + 1))
        .port(json.get("port").optionalInt())
        .major(json.get("major").optionalInt())
        .minor(json.get("minor").optionalInt())
        .present(json.get("present").isTrue())
        .missing(json.get("missing").isTrue())
        .build();
  }

  private static ObjectNode port(RdmaPort port) {
    return Json.merge(
        Json.object("number", port.number()),
        LinkJson.states(port.state(), port.physicalState()),
        Json.object("linkLayer", Json.known(port.linkLayer(), LinkLayer.UNKNOWN)),
        LinkJson.rate(port.rate()),
        Json.object(
            "role",
            port.role(),
            "capacity",
            port.capacity(),
            "bond",
            port.bond().map(BondJson::of),
            "mtu",
            port.derivedMtu(),
            "mtuDerived",
            port.derivedMtu().isPresent(),
            "lid",
            port.lid(),
            "smLid",
            port.smLid(),
            "lmc",
            port.lmc(),
            "capabilityMask",
            port.capabilityMask(),
            "netdevs",
            port.netdevs(),
            "gidTableRead",
            port.gidTableRead(),
            "gids",
            Json.array(port.gids(), InventoryJson::gid)));
  }

  private static RdmaPort readPort(String device, PortRole usual, Field json) {
    return RdmaPort.builder(new PortId(device, json.get("number").integer()))
        .state(LinkJson.readState(json))
        .physicalState(LinkJson.readPhysicalState(json))
        .linkLayer(LinkLayer.of(json.get("linkLayer").optional(Field::text).orElse(Json.UNKNOWN)))
        .rate(LinkJson.readRate(json))
        .role(json.get("role").constantOr(usual))
        .bond(json.get("bond").optional(BondJson::read).orElse(null))
        .derivedMtu(json.get("mtu").optionalInt())
        .lid(json.get("lid").optionalInt())
        .smLid(json.get("smLid").optionalInt())
        .lmc(json.get("lmc").optionalInt())
        .capabilityMask(json.get("capabilityMask").optionalUnsigned())
        .netdevs(json.get("netdevs").list(Field::text))
        .gids(json.get("gids").list(InventoryJson::readGid))
        .gidTableRead(json.get("gidTableRead").isTrue())
        .build();
  }

  static ObjectNode gid(GidEntry entry) {
    return Json.object(
        "index", entry.index(),
        "gid", entry.gid(),
        "type", Json.known(entry.type(), GidType.UNKNOWN),
        "ipAddress", entry.ipAddress(),
        "netdev", entry.netdev());
  }

  private static GidEntry readGid(Field json) {
    return GidEntry.builder(json.get("index").integer(), json.get("gid").text(Gid::parse))
        .type(GidType.of(json.get("type").optional(Field::text).orElse(Json.UNKNOWN)))
        .netdev(json.get("netdev").textOrNull())
        .build();
  }
}
