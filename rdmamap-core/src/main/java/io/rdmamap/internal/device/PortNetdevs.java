package io.rdmamap.internal.device;

import io.rdmamap.device.GidEntry;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.fs.Dir;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the netdevs of a port. */
final class PortNetdevs {
  private final NetClass net;
  private final Map<DeviceDir, PortRoles> roles = new HashMap<>();

  PortNetdevs(NetClass net) {
    this.net = net;
  }

  /** Returns what a device's ports are, on which it depends whose its netdevs are. */
  PortRoles roles(DeviceDir device) {
    PortRoles known = roles.get(device);
    if (known == null) {
      known = new PortRoles(device, this, net);
      roles.put(device, known);
    }
    return known;
  }

  /** Returns all of them, the one that the port is bound to first. */
  Set<String> all(DeviceDir device, PortId id, Dir port, LinkLayer layer, List<GidEntry> gids) {
    Set<String> names = new LinkedHashSet<>();
    addIfPresent(names, device.parentNetdev());
    for (GidEntry entry : gids) {
      addIfPresent(names, entry.netdev().orElse(null));
    }
    if (!layer.equals(LinkLayer.ETHERNET)) {
      addIpoib(names, gids);
    }
    Dir slots = gids.isEmpty() && !port.has("gids") ? port.dir("gid_attrs/ndevs") : null;
    if (slots != null) {
      // A copy without the table itself: only a failed read shows which slots are empty.
      for (int slot : slots.listNumbers()) {
        addIfPresent(names, slots.probeText(Integer.toString(slot)));
      }
    }
    // On InfiniBand the GUID decides, as a function's other devices may have other ports.
    if (!layer.equals(LinkLayer.INFINIBAND) || !port.has("gids")) {
      names.addAll(own(device, id.number()));
    } else if (names.isEmpty() && !device.dir().isKernfs()) {
      // A copy without the interfaces' addresses has no GUID to go by.
      for (String name : own(device, id.number())) {
        if (net.address(name) == null) {
          names.add(name);
        }
      }
    }
    if (!names.isEmpty() && !layer.equals(LinkLayer.INFINIBAND)) {
      names.addAll(aggregated(device, names.iterator().next()));
    }
    return names;
  }

  /** Returns the ones that can be found without the GID table: no VLANs and no IPoIB. */
  Set<String> bound(DeviceDir device, int number, Dir port) {
    Set<String> names = new LinkedHashSet<>();
    String parent = device.parentNetdev();
    Dir slots = parent == null ? port.dir("gid_attrs/ndevs") : null;
    addIfPresent(names, slots == null ? parent : slots.probeText("0"));
    for (String name : own(device, number)) {
      if (net.ipoibGuid(name) == null) {
        names.add(name);
      }
    }
    return names;
  }

  private void addIpoib(Set<String> names, List<GidEntry> gids) {
    for (GidEntry entry : gids) {
      List<String> upper = new ArrayList<>();
      List<String> sharing = net.ipoibNetdevs(entry.gid().interfaceId());
      for (String name : sharing) {
        (sharing.size() == 1 || net.lowers(name).isEmpty() ? names : upper).add(name);
      }
      names.addAll(upper);
    }
  }

  /** Returns the netdevs that the same hardware provides for this port. */
  List<String> own(DeviceDir device, int number) {
    Dir siblings = siblings(device);
    List<String> found = new ArrayList<>();
    if (siblings == null) {
      return found;
    }
    List<String> names = siblings.list();
    // bnxt_en numbers dev_port across the functions of a card.
    if (names.size() == 1 && device.portNumbers().size() == 1) {
      return names;
    }
    Eswitch eswitch = device.portNumbers().size() > 1 ? roles(device).eswitch() : null;
    if (eswitch != null) {
      return eswitch.netdevs(number);
    }
    for (String name : names) {
      Dir dir = siblings.probe(name);
      if (dir != null && !isRepresentor(dir) && portIndex(dir) == number - 1) {
        found.add(name);
      }
    }
    return found;
  }

  private static @Nullable Dir siblings(DeviceDir device) {
    Dir parent = device.isRxe() ? null : device.hardware().parent();
    return parent == null ? null : parent.child("net");
  }

  private static int portIndex(Dir netdev) {
    // Reading dev_id makes newer kernels log a notice.
    return Values.number(netdev, netdev.has("dev_port") ? "dev_port" : "dev_id").orElse(-2);
  }

  /** In switchdev mode a PF also holds {@code pf0vf1}, {@code c1pf0sf8} and so on. */
  private static boolean isRepresentor(Dir netdev) {
    String name = netdev.probeText("phys_port_name");
    return name != null && name.contains("pf");
  }

  /** Returns the members of a bond that the adapter itself merges into this one device (LAG). */
  List<String> aggregated(DeviceDir device, String bond) {
    List<String> members = new ArrayList<>();
    PciAddress address = device.isRxe() ? null : device.pciAddress();
    if (address != null && net.lowers(bond).size() > 1) {
      for (String member : net.lowers(bond)) {
        Dir dir = net.dir(member);
        PciAddress other = dir == null ? null : PciTree.addressOf(dir, "device");
        if (dir != null
            && other != null
            && address.slot().equals(other.slot())
            && hasNoPortOfItsOwn(dir, device, bond)) {
          members.add(member);
        }
      }
    }
    return members;
  }

  /**
   * mlx5 removes the second function's device; mlx4 shows its two ports as one. A device with more
   * ports serves one member in switchdev mode, and else has a port for each.
   */
  private boolean hasNoPortOfItsOwn(Dir member, DeviceDir device, String bond) {
    List<String> owners = Devices.namesUnder(member.probe("device"));
    return owners.isEmpty()
        || (owners.contains(device.name())
            && (device.portNumbers().size() == 1
                || net.lowers(bond).stream().filter(Eswitch.uplinkNetdevs(device)::contains).count()
                    == 1));
  }

  private static void addIfPresent(Set<String> names, @Nullable String name) {
    if (name != null) {
      names.add(name);
    }
  }
}
