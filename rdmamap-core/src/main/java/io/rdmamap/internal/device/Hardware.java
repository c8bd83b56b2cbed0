package io.rdmamap.internal.device;

import io.rdmamap.device.PciAddress;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import org.jspecify.annotations.Nullable;

/**
 * What an RDMA device hangs off. Software devices have none of it.
 *
 * @param parent the folder of the PCI function or sub-function, which also holds its netdevs
 * @param pci the folder of the PCI function
 */
record Hardware(
    @Nullable Dir parent,
    @Nullable PciAddress address,
    @Nullable Dir pci,
    @Nullable String auxiliaryId) {
  static Hardware of(Sysfs sysfs, PciTree tree, String name, Dir device) {
    Dir parent = device.probe("device");
    PciAddress address = PciTree.addressOf(device, "device");
    if (address != null) {
      Dir pci = tree.find(address, parent);
      // Asking again reports the link if it dangles.
      return new Hardware(pci != null ? pci : device.child("device"), address, pci, null);
    }
    String linked = device.linkName("device");
    String id = linked != null || parent == null ? linked : auxiliaryIdOf(sysfs, name);
    if (id == null) {
      // Asking again reports a link that may be there, but cannot be read.
      return withoutLink(tree, name, device, parent != null ? parent : device.child("device"));
    }
    Dir pci = null;
    if (isAuxiliaryId(id)) {
      pci = parent != null && linked != null ? parent.parent() : tree.ownerOf(id);
      parent = parent == null && pci != null ? pci.probe(id) : parent;
    } else {
      id = null;
    }
    address = pci == null ? null : PciAddress.tryParse(pci.name()).orElse(null);
    return new Hardware(
        parent != null ? parent : device.child("device"),
        address,
        address == null ? null : pci,
        id);
  }

  /** A partial copy may show a device's function only by holding the device under it. */
  private static Hardware withoutLink(PciTree tree, String name, Dir device, @Nullable Dir parent) {
    Dir above = device.parent().parent();
    boolean flattened = above.name().equals("class") && device.parent().name().equals("infiniband");
    Dir pci = flattened ? tree.holderOf(name) : above;
    PciAddress address = pci == null ? null : PciAddress.tryParse(pci.name()).orElse(null);
    if (address == null) {
      return new Hardware(parent, null, null, null);
    }
    return new Hardware(parent != null ? parent : pci, address, pci, null);
  }

  /** Auxiliary devices are named module.function.number. */
  private static boolean isAuxiliaryId(String name) {
    int last = name.lastIndexOf('.');
    return name.indexOf('.') < last && Text.index(name.substring(last + 1)) >= 0;
  }

  private static @Nullable String auxiliaryIdOf(Sysfs sysfs, String device) {
    Dir bus = sysfs.dir("bus/auxiliary/devices");
    if (bus != null) {
      for (String id : bus.list()) {
        Dir auxiliary = bus.probe(id);
        Dir devices = auxiliary == null ? null : auxiliary.probe("infiniband");
        if (devices != null && devices.has(device)) {
          return id;
        }
      }
    }
    return null;
  }
}
