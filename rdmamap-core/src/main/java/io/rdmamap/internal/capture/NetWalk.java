package io.rdmamap.internal.capture;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Copies the netdevs that have to do with RDMA: a port's own, and those above and beneath. */
final class NetWalk {
  private static final ImmutableSet<String> FILES =
      ImmutableSet.of(
          "address",
          "addr_len",
          "type",
          "ifindex",
          "iflink",
          "dev_port",
          "mtu",
          "flags",
          "carrier",
          "carrier_changes",
          "operstate",
          "speed",
          "mode",
          "pkey",
          "parent",
          "phys_port_name",
          "uevent");
  private static final int IPOIB_ADDRESS_DIGITS = 40;

  private final Copier copier;
  private final HardwareWalk hardware;
  private final @Nullable Dir netClass;
  private final SortedSet<String> copied = new TreeSet<>(NaturalOrder.INSTANCE);

  NetWalk(Copier copier, HardwareWalk hardware, Sysfs sysfs) {
    this.copier = copier;
    this.hardware = hardware;
    this.netClass = copier.folder(sysfs.top(), "sys/class/net");
  }

  SortedSet<String> names() {
    return copied;
  }

  /** Copies the IPoIB interfaces of these port GUIDs, each given as 16 hex digits. */
  void ipoib(Set<String> portGuids) {
    for (String name : copier.list(netClass)) {
      Dir dir = netClass == null || copied.contains(name) ? null : netClass.probe(name);
      String address = dir == null ? null : dir.probeText("address");
      String digits = address == null ? "" : address.replace(":", "");
      if (digits.length() == IPOIB_ADDRESS_DIGITS && portGuids.contains(digits.substring(24))) {
        copy(name);
      }
    }
  }

  void copy(String name) {
    Dir dir = name.contains("/") || copied.contains(name) ? null : copier.folder(netClass, name);
    if (dir == null) {
      return;
    }
    copied.add(name);
    attributes(dir);
    // MLNX_OFED has many more files of quality of service, each a firmware command.
    copier.files(copier.folder(dir, "qos"), "trust"::equals);
    copier.files(copier.folder(dir, "ecn/roce_np"), file -> file.startsWith("cnp_"));
    copier.attributes(copier.folder(dir, "ecn/roce_np/enable"));
    copier.attributes(copier.folder(dir, "ecn/roce_rp/enable"));
    Dir parent = hardware.follow(dir, "device");
    hardware.sensors(parent);
    for (String entry : copier.list(dir)) {
      if (entry.startsWith("lower_") || entry.startsWith("upper_")) {
        copier.folder(dir, entry);
        copy(entry.substring("lower_".length()));
      }
    }
    if (copier.folder(dir, "master") != null && parent != null) {
      // Whether a bond's member has a device of its own decides whose port it serves.
      Dir devices = parent.probe("infiniband");
      copier.list(devices).forEach(device -> copier.folder(devices, device));
    }
    copier.files(copier.folder(dir, "bonding"), ImmutableSet.of("mode", "slaves")::contains);
    copier.files(
        copier.folder(dir, "bonding_slave"), ImmutableSet.of("mii_status", "state")::contains);
  }

  void attributes(Dir netdev) {
    // Reading dev_id makes newer kernels log a notice.
    boolean old = !netdev.has("dev_port");
    copier.files(netdev, name -> FILES.contains(name) || (old && name.equals("dev_id")));
  }
}
