package io.rdmamap.internal.device;

import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.PortBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads whole devices. It reads no counter and no P_Key. */
public final class DeviceReader {
  private final Devices devices;
  private final PciReader pci;
  private final GpuSwitches switches;
  private final NetClass net;
  private final PortNetdevs netdevs;
  private final CharDeviceReader charDevices;

  DeviceReader(Devices devices) {
    this.devices = devices;
    this.switches = new GpuSwitches(devices.sysfs());
    this.pci = new PciReader(devices.pciTree());
    this.net = new NetClass(devices.sysfs());
    this.netdevs = new PortNetdevs(net);
    this.charDevices = new CharDeviceReader(devices.sysfs());
  }

  /** Reads these devices, leaving out any that goes away meanwhile. */
  public static Inventory read(Devices devices, List<DeviceDir> chosen) {
    return chosen.isEmpty()
        ? Inventory.of(List.of(), devices.sysfs().problems())
        : new DeviceReader(devices).read(chosen);
  }

  /** Reads one more device, with only the problems that are new since the last. */
  Inventory readNext(String name) {
    Inventory inventory = read(devices.find(List.of(name)));
    devices.sysfs().problems().clear();
    return inventory;
  }

  private Inventory read(List<DeviceDir> chosen) {
    List<RdmaDevice> found = new ArrayList<>();
    for (DeviceDir device : chosen) {
      Map<PortId, Dir> ports = device.keptPorts();
      if (ports.isEmpty() && !device.ports().isEmpty()) {
        continue;
      }
      RdmaDevice value = device(device, ports);
      if (device.dir().isCurrent()) {
        found.add(value);
      } else {
        device.reportVanished();
      }
    }
    reportHiddenNodes(devices.sysfs(), found);
    return Inventory.of(found, devices.sysfs().problems());
  }

  /** A node that seems to be missing may be in a folder that cannot be read. */
  private static void reportHiddenNodes(Sysfs sysfs, List<RdmaDevice> devices) {
    for (RdmaDevice device : devices) {
      for (int i = 0; i < device.charDevices().size(); i++) {
        if (!device.charDevices().get(i).isPresent()) {
          Dir nodes = sysfs.top().dir("dev/infiniband");
          if (nodes != null) {
            nodes.list();
          }
          return;
        }
      }
    }
  }

  private RdmaDevice device(DeviceDir device, Map<PortId, Dir> kept) {
    Dir dir = device.dir();
    NodeType nodeType =
        Objects.requireNonNullElse(dir.parse("node_type", Parser.NODE_TYPE), NodeType.UNKNOWN);
    List<RdmaPort> ports = new ArrayList<>();
    for (Map.Entry<PortId, Dir> port : kept.entrySet()) {
      ports.add(port(device, nodeType, port.getKey(), port.getValue()));
    }
    Hardware hardware = device.hardware();
    PciAddress address = hardware.address();
    Dir subFunction = hardware.auxiliaryId() == null ? null : hardware.parent();
    PciFunction function = address == null ? null : pci.read(address, hardware.pci());
    return DeviceBuilder.of(device.name())
        .nodeType(nodeType)
        .nodeGuid(guid(dir, "node_guid"))
        .systemImageGuid(guid(dir, "sys_image_guid"))
        .description(dir.text("node_desc"))
        .firmwareVersion(dir.text("fw_ver"))
        .boardId(netdevs.roles(device).boardId())
        .hcaType(dir.text("hca_type"))
        .hardwareRevision(dir.text("hw_rev"))
        .driver(device.driver())
        .pciFunction(function)
        .besideGpu(function != null && switches.holdsGpu(function, hardware.pci()))
        .auxiliaryId(hardware.auxiliaryId())
        .subFunctionNumber(
            subFunction == null ? OptionalInt.empty() : Values.number(subFunction, "sfnum"))
        .ports(ports)
        .charDevices(charDevices.read(device, devices.filter()))
        .build();
  }

  private RdmaPort port(DeviceDir device, NodeType nodeType, PortId id, Dir dir) {
    LinkLayer layer = linkLayer(dir);
    PortState state =
        Objects.requireNonNullElse(dir.parse("state", Parser.PORT_STATE), PortState.UNKNOWN);
    GidReader table = new GidReader(dir, layer, nodeType);
    List<GidEntry> gids =
        devices.depth() == GidReader.Depth.ALL
            ? table.readAll()
            : table.readSome(devices.depth(), state);
    Long mask = dir.parse("cap_mask", Parser.UNSIGNED);
    PortRoles roles = netdevs.roles(device);
    Set<String> names = netdevs.all(device, id, dir, layer, gids);
    Dir bound =
        names.isEmpty() || !layer.equals(LinkLayer.ETHERNET)
            ? null
            : net.dirOf(names.iterator().next(), gids);
    OptionalInt mtu = bound == null ? OptionalInt.empty() : Values.number(bound, "mtu");
    return PortBuilder.of(id)
        .role(roles.role(id.number(), dir))
        .bond(roles.bond(id.number(), dir))
        .state(state)
        .physicalState(
            Objects.requireNonNullElse(
                dir.parse("phys_state", Parser.PHYSICAL_STATE), PhysicalState.UNKNOWN))
        .linkLayer(layer)
        .rate(dir.parse("rate", Parser.RATE))
        .lid(Values.number(dir, "lid"))
        .smLid(Values.number(dir, "sm_lid"))
        .lmc(Values.number(dir, "lid_mask_count"))
        .capabilityMask(mask == null ? OptionalLong.empty() : OptionalLong.of(mask))
        .gids(gids)
        .gidTableRead(table.isWhole())
        .netdevs(names)
        .derivedMtu(mtu.isEmpty() ? mtu : RdmaMtu.of(mtu.getAsInt(), device.driver(), nodeType))
        .build();
  }

  public static @Nullable Guid guid(Dir device, String entry) {
    return device.parse(entry, Parser.GUID);
  }

  static LinkLayer linkLayer(Dir port) {
    return Objects.requireNonNullElse(
        port.parse("link_layer", Parser.LINK_LAYER), LinkLayer.UNKNOWN);
  }
}
