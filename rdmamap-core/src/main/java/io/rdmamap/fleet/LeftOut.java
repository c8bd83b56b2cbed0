package io.rdmamap.fleet;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciAddress;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.fs.Sysfs;

/**
 * The devices that a host's filter hides, which are not thereby missing.
 *
 * @param places the names and PCI addresses of those that exist
 */
record LeftOut(DeviceFilter filter, ImmutableSet<String> places) {
  /** Reads only folders and links, so no driver is asked about a device that was left out. */
  static LeftOut of(RdmaHost host, Inventory inventory) {
    ImmutableSet.Builder<String> places = ImmutableSet.builder();
    if (!host.filter().equals(DeviceFilter.all())) {
      for (DeviceDir device : new Devices(Sysfs.at(host.root()), DeviceFilter.all()).all()) {
        if (inventory.device(device.name()).isEmpty()) {
          PciAddress address = device.pciAddress();
          places.add(device.name(), address == null ? device.name() : address.toString());
        }
      }
    }
    return new LeftOut(host.filter(), places.build());
  }

  boolean has(Part part) {
    return part.type() == Part.Type.DEVICE
        && (!filter.includesDevice(part.name())
            || places.contains(part.name())
            || places.contains(part.slot()));
  }
}
