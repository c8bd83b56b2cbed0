package io.rdmamap.internal.cable;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.device.NetdevMapper;
import io.rdmamap.internal.device.PciTree;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where one of a port's cables is plugged in.
 *
 * @param netdev empty if no Ethernet netdev of the port can be seen
 * @param adapter the folder of the hardware; null if there is none
 */
record Socket(
    RdmaPort port, Optional<String> netdev, @Nullable Dir netdevDir, @Nullable Dir adapter) {
  /** These use another port's cable, or have none. */
  private static final Set<PortRole> CABLELESS =
      Set.of(PortRole.VIRTUAL_FUNCTION, PortRole.REPRESENTOR, PortRole.INTERNAL);

  /** Finds the sockets of the ports that the host's filter keeps, and whose devices answer. */
  static List<Socket> find(RdmaHost host, Inventory inventory, Sysfs sysfs) {
    // What the mapper cannot read is among the inventory's problems already.
    NetdevMapper mapper = new NetdevMapper(new Devices(sysfs.anew(), DeviceFilter.all()));
    List<Socket> sockets = new ArrayList<>();
    for (RdmaPort port : inventory.ports()) {
      String device = port.id().device();
      if (!host.filter().includes(port)
          || CABLELESS.contains(port.role())
          || inventory.lacks(device, Problem.Aspect.DEVICE)) {
        continue;
      }
      List<String> netdevs =
          port.linkLayer().equals(LinkLayer.ETHERNET)
              ? mapper.physicalNetdevsOf(port.id())
              : List.of();
      Dir own = adapterOf(child(sysfs.deviceClass(), device), sysfs);
      for (String netdev : netdevs) {
        Dir dir = child(sysfs.dir("class/net"), netdev);
        // A bond's member has a function of its own, and a pod's macvlan has none.
        Dir adapter = adapterOf(dir, sysfs);
        sockets.add(new Socket(port, Optional.of(netdev), dir, adapter != null ? adapter : own));
      }
      if (netdevs.isEmpty()) {
        sockets.add(new Socket(port, Optional.empty(), null, own));
      }
    }
    return sockets;
  }

  private static @Nullable Dir adapterOf(@Nullable Dir holder, Sysfs sysfs) {
    Dir linked = holder == null ? null : holder.probe("device");
    PciAddress address = holder == null ? null : PciTree.addressOf(holder, "device");
    return address == null ? linked : new PciTree(sysfs).find(address, linked);
  }

  private static @Nullable Dir child(@Nullable Dir folder, String name) {
    return folder == null ? null : folder.child(name);
  }

  /** Returns the adapter as devlink names it. */
  Optional<String> handle() {
    return Optional.ofNullable(adapter)
        .flatMap(
            dir ->
                PciAddress.tryParse(dir.name())
                    .map(address -> "pci")
                    .or(() -> Optional.ofNullable(dir.linkName("subsystem")))
                    .map(bus -> bus + "/" + dir.name()));
  }
}
