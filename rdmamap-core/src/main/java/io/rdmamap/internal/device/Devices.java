package io.rdmamap.internal.device;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the folders of the devices that a filter keeps, during one look at a root. */
public final class Devices {
  private final Sysfs sysfs;
  private final DeviceFilter filter;
  private final PciTree pciTree;
  private final GidReader.Depth depth;

  /** Creates a finder that never opens what the filter leaves out. */
  public Devices(Sysfs sysfs, DeviceFilter filter) {
    this(sysfs, filter, GidReader.Depth.ALL);
  }

  /** As above; it reads only so much of each GID table. */
  public Devices(Sysfs sysfs, DeviceFilter filter, GidReader.Depth depth) {
    this.depth = depth;
    this.sysfs = sysfs;
    this.filter = filter;
    this.pciTree = new PciTree(sysfs);
  }

  /** Returns the folder of one device, if it exists and the filter keeps it. */
  public @Nullable DeviceDir find(String name) {
    Dir devices = filter.includesDevice(name) ? sysfs.deviceClass() : null;
    Dir dir = devices == null ? null : devices.child(name);
    return dir == null ? null : new DeviceDir(this, name, dir);
  }

  /** Returns the folders of these devices, leaving out any that {@link #find} would. */
  public List<DeviceDir> find(Collection<String> names) {
    List<DeviceDir> found = new ArrayList<>();
    for (String name : names) {
      DeviceDir device = find(name);
      if (device != null) {
        found.add(device);
      }
    }
    return found;
  }

  /** Returns the folders of all devices, in natural order. */
  public List<DeviceDir> all() {
    return find(sysfs.deviceNames());
  }

  /** Returns the folder of one port, if it exists and the filter keeps it. */
  public @Nullable Dir port(PortId id) {
    DeviceDir device = filter.includesPort(id) ? find(id.device()) : null;
    return device == null ? null : device.dir().dir("ports/" + id.number());
  }

  public ImmutableList<PortId> portIds() {
    return all().stream()
        .flatMap(device -> device.ports().keySet().stream())
        .collect(toImmutableList());
  }

  /** Returns the devices whose parent is a PCI function; those of its sub-functions are not. */
  public List<DeviceDir> at(PciAddress address) {
    return childrenOf(
        pciTree.find(address, null),
        device -> address.equals(device.pciAddress()) && device.hardware().auxiliaryId() == null);
  }

  /** Returns the devices whose parent is an auxiliary device. */
  public List<DeviceDir> atAuxiliary(String id) {
    Dir bus = sysfs.dir("bus/auxiliary/devices");
    return childrenOf(
        bus == null ? null : bus.child(id), device -> id.equals(device.hardware().auxiliaryId()));
  }

  private List<DeviceDir> childrenOf(@Nullable Dir parent, Predicate<DeviceDir> isChild) {
    List<String> names = namesUnder(parent);
    // A partial copy has only the links from each device to its parent.
    return names.isEmpty() ? all().stream().filter(isChild).toList() : find(names);
  }

  static List<String> namesUnder(@Nullable Dir parent) {
    Dir devices = parent == null ? null : parent.child("infiniband");
    return devices == null ? List.of() : devices.list();
  }

  @Nullable Dir softwareDevices() {
    return sysfs.dir("devices/virtual/infiniband");
  }

  public Sysfs sysfs() {
    return sysfs;
  }

  /** Returns a finder with a look of its own, for another thread. */
  Devices anew() {
    return new Devices(sysfs.anew(), filter, depth);
  }

  GidReader.Depth depth() {
    return depth;
  }

  DeviceFilter filter() {
    return filter;
  }

  PciTree pciTree() {
    return pciTree;
  }
}
