package io.rdmamap.internal.device;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.value.FunctionBuilder;
import io.rdmamap.internal.value.PortBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The folder of one RDMA device, and the little that every reader needs to know of it. */
public final class DeviceDir {
  private final Devices devices;
  private final String name;
  private final Dir dir;
  private @Nullable Hardware hardware;
  private @Nullable Boolean isRxe;
  private @Nullable String driver;
  private @Nullable List<Integer> portNumbers;

  DeviceDir(Devices devices, String name, Dir dir) {
    this.devices = devices;
    this.name = name;
    this.dir = dir;
  }

  public String name() {
    return name;
  }

  public Dir dir() {
    return dir;
  }

  /** Returns the folders of the ports that the filter keeps by name. It asks the driver nothing. */
  public SortedMap<PortId, Dir> ports() {
    SortedMap<PortId, Dir> found = new TreeMap<>();
    for (int number : portNumbers()) {
      PortId id = new PortId(name, number);
      Dir port = devices.filter().includesPort(id) ? dir.dir("ports/" + number) : null;
      if (port != null) {
        found.put(id, port);
      }
    }
    return found;
  }

  /** Returns those of {@link #ports()} whose link the filter keeps too, which may take a read. */
  public SortedMap<PortId, Dir> keptPorts() {
    SortedMap<PortId, Dir> found = ports();
    DeviceFilter filter = devices.filter();
    if (filter.selectsByLink()) {
      found.entrySet().removeIf(port -> !filter.includes(link(port.getKey(), port.getValue())));
    }
    return found;
  }

  private RdmaPort link(PortId id, Dir port) {
    return PortBuilder.of(id)
        .linkLayer(DeviceReader.linkLayer(port))
        .rate(devices.filter().selectsByRate() ? port.parse("rate", Parser.RATE) : null)
        .build();
  }

  List<Integer> portNumbers() {
    if (portNumbers == null) {
      Dir ports = dir.child("ports");
      portNumbers = new ArrayList<>();
      for (int number : ports == null ? new int[0] : ports.listNumbers()) {
        portNumbers.add(number);
      }
    }
    return portNumbers;
  }

  Hardware hardware() {
    if (hardware == null) {
      hardware = Hardware.of(devices.sysfs(), devices.pciTree(), name, dir);
    }
    return hardware;
  }

  public @Nullable PciAddress pciAddress() {
    return hardware().address();
  }

  /** Returns the PF's address, if the device is on a VF. */
  public @Nullable PciAddress physicalFunction() {
    Dir pci = hardware().pci();
    return pci == null ? null : PciTree.addressOf(pci, "physfn");
  }

  /** Returns the PCI function with only its address and its PF, for which no file is read. */
  public @Nullable PciFunction pciOutline() {
    PciAddress address = pciAddress();
    return address == null
        ? null
        : FunctionBuilder.of(address).physicalFunction(physicalFunction()).build();
  }

  /** Returns the driver, judging by the tree's shape and never by the device's name. */
  public @Nullable String driver() {
    if (driver == null) {
      driver = findDriver();
    }
    return driver;
  }

  private @Nullable String findDriver() {
    if (isRxe()) {
      return "rxe";
    }
    Dir owner = hardware().pci() != null ? hardware().pci() : hardware().parent();
    if (owner != null) {
      return Values.driver(owner);
    }
    Dir software = devices.softwareDevices();
    return software != null
            && software.has(name)
            && NodeType.RNIC.equals(dir.parse("node_type", Parser.NODE_TYPE))
        ? "siw"
        : null;
  }

  /** The kernel's device on a bus is never rxe, and a miss is dear. */
  @Nullable String parentNetdev() {
    return !isRxe() && hardware().parent() != null ? null : dir.text("parent");
  }

  /** Only rxe names its netdev in a file. */
  boolean isRxe() {
    if (isRxe == null) {
      isRxe = dir.has("parent");
    }
    return isRxe;
  }

  /**
   * Records that the device went away or was renamed, in place of the failures that this caused.
   */
  public void reportVanished() {
    Set<Problem> problems = devices.sysfs().problems();
    problems.removeIf(problem -> problem.device().equals(Optional.of(name)));
    problems.add(
        Problem.of(
            Problem.Kind.VANISHED,
            path(),
            "the device was removed or renamed while it was being read"));
  }

  /** Returns the path by which problems and deadlines know the device. */
  public String path() {
    return pathOf(name);
  }

  /** As {@link #path()}, for a device's name. */
  public static String pathOf(String device) {
    return "/sys/class/infiniband/" + device;
  }
}
