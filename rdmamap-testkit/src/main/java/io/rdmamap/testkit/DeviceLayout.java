package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static io.rdmamap.testkit.DeviceProfile.CONNECTX8;
import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_BOND;
import static io.rdmamap.testkit.DeviceProfile.MLX5_ROCE;
import static io.rdmamap.testkit.DeviceProfile.MLX5_SF;
import static io.rdmamap.testkit.DeviceProfile.MLX5_VF;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Doubles;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.Driver;
import io.rdmamap.testkit.internal.sysfs.Driver.Transport;
import io.rdmamap.testkit.internal.sysfs.GidTable;
import io.rdmamap.testkit.internal.sysfs.Names;
import io.rdmamap.testkit.internal.sysfs.NetLayout.Kind;
import io.rdmamap.testkit.internal.sysfs.NetLayout.Netdev;
import io.rdmamap.testkit.internal.sysfs.PciModel;
import io.rdmamap.testkit.internal.sysfs.PortLayout;
import io.rdmamap.testkit.internal.sysfs.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks one device's settings against its profile, and writes it. */
final class DeviceLayout {
  private static final long FIRST_GUID = 0x0002_c903_0000_0000L;

  private final HostLayout host;
  private final DeviceSpec spec;
  private final String name;
  private final int ordinal;
  private final Driver driver;
  private final int ports;
  private final String rate;
  private final List<String> netdevs = new ArrayList<>();

  /** The earlier device whose card this one is on. */
  private final @Nullable DeviceLayout adapter;

  private PciLayout.@Nullable Function function;
  private @Nullable Node parentDir;
  private long systemImageGuid;

  DeviceLayout(HostLayout host, DeviceSpec spec, int ordinal) {
    this.host = host;
    this.spec = spec;
    this.name = spec.name;
    this.ordinal = ordinal;
    boolean child = spec.profile == MLX5_VF || spec.profile == MLX5_SF;
    require(!child || spec.parent != null, "needs parent(...), its physical function");
    require(child || spec.parent == null, "is a %s, which has no parent", spec.profile);
    require(!child || spec.sibling == null, "is on its parent's adapter already");
    String other = child ? spec.parent : spec.sibling;
    adapter = other == null ? null : host.devices.get(other);
    require(
        other == null || adapter != null,
        "refers to %s, but the devices before it are %s",
        String.valueOf(other),
        host.devices.keySet());
    // A virtual function or sub-function has no row: it is like its parent.
    String row = spec.switchdev ? "SWITCHDEV" : spec.internal ? "NVSWITCH" : spec.profile.name();
    driver = new Driver(child ? parentProfile(requireNonNull(adapter)).name() : row);
    ports = spec.ports == 0 ? driver.ports : spec.ports;
    rate = requireNonNullElse(spec.rate, child ? requireNonNull(adapter).rate : driver.rate);
    checkSettings();
    chooseNetdevs();
  }

  /** Refuses the device, in a sentence that starts with its name. */
  private void require(boolean holds, String otherwise, Object... details) {
    if (!holds) {
      throw new IllegalArgumentException(name + " " + Strings.lenientFormat(otherwise, details));
    }
  }

  private DeviceProfile parentProfile(DeviceLayout parent) {
    DeviceProfile profile = parent.spec.profile;
    require(
        profile == MLX5_ROCE
            || profile == MLX5_BOND
            || ((profile == MLX5 || profile == CONNECTX8) && spec.profile == MLX5_VF),
        "cannot be a %s of %s, which is a %s",
        spec.profile,
        parent.name,
        profile);
    return profile;
  }

  private void checkSettings() {
    boolean software = driver.pci == null;
    require(
        (!software && spec.profile != MLX5_SF) || (spec.pci.isDefault() && spec.sibling == null),
        "is a %s, which has no PCI function of its own",
        spec.profile);
    require(
        adapter == null || adapter.driver.pci != null,
        "cannot share an adapter with a software device");
    require(
        ports == 1 || !(software || spec.profile == MLX5_BOND),
        "is a %s, which has one port",
        spec.profile);
    require(!spec.switchdev || spec.profile == MLX5_ROCE, "is not a MLX5_ROCE");
    require(
        !spec.switchdev || (ports > spec.uplinks && ports % spec.uplinks == 0),
        "needs two ports or more for each uplink in switchdev mode");
    require(spec.planes == null || spec.profile == CONNECTX8, "is not a CONNECTX8");
    require(!spec.internal || spec.profile == MLX5, "is not a MLX5");
    require(spec.bond == null || spec.profile == MLX5_BOND, "is not a MLX5_BOND");
    require(
        spec.gidSlots == 0 || spec.gidSlots >= driver.gidTypes.size(),
        "needs %s GID slots for its default GIDs",
        driver.gidTypes.size());
    for (int port : spec.downPorts) {
      require(port >= 1 && port <= ports, "has no port %s, only %s", port, ports);
    }
  }

  private void chooseNetdevs() {
    boolean infiniband = driver.transport == Transport.INFINIBAND;
    int wanted =
        driver.transport == Transport.EFA
            ? 0
            : spec.profile == MLX5_BOND ? 2 : spec.switchdev ? spec.uplinks : ports;
    if (spec.netdevs == null) {
      while (netdevs.size() < wanted) {
        netdevs.add(host.net.freeName(infiniband ? "ib" : "eth"));
      }
      return;
    }
    require(
        spec.netdevs.size() == wanted || (infiniband && spec.netdevs.isEmpty()),
        "has %s netdev(s), but was given %s",
        wanted,
        spec.netdevs);
    netdevs.addAll(spec.netdevs);
  }

  /** Writes the PCI function and its netdevs. */
  void writeHardware() {
    PciModel model = driver.pci;
    if (model == null) {
      return;
    }
    PciLayout.Function card = adapter == null ? null : adapter.function;
    PciLayout.Function own;
    if (card == null) {
      own = host.pci.add(name, spec.pci, model);
    } else if (spec.profile == MLX5_VF) {
      own = host.pci.addVirtual(name, card, spec.pci);
    } else {
      own = spec.profile == MLX5_SF ? card : host.pci.addBeside(name, card, spec.pci, model);
    }
    Node parent = spec.profile == MLX5_SF ? host.pci.addAuxiliary(own, ordinal) : own.dir();
    function = own;
    parentDir = parent;
    if (spec.profile == MLX5_BOND) {
      Node second = host.pci.addBeside(name, own, new PciSpec(), model).dir();
      host.net.addEthernet(netdevs.get(0), parent, 1, megabits());
      host.net.addEthernet(netdevs.get(1), second, 1, megabits());
      host.net.addUpper(
          Kind.BOND, spec.bond == null ? host.net.freeName("bond") : spec.bond, netdevs);
      return;
    }
    if (spec.switchdev) {
      for (int pf = 0; pf < spec.uplinks; pf++) {
        writeSwitchNetdevs(
            pf, pf == 0 ? parent : host.pci.addBeside(name, own, new PciSpec(), model).dir());
      }
      return;
    }
    for (int port = 1; port <= netdevs.size(); port++) {
      if (driver.transport == Transport.INFINIBAND) {
        host.net.addIpoib(netdevs.get(port - 1), parent, port, portGuid(port), megabits());
      } else {
        host.net.addEthernet(netdevs.get(port - 1), parent, port, megabits());
      }
    }
  }

  private void writeSwitchNetdevs(int pf, Node parent) {
    String uplink = netdevs.get(pf);
    host.net.addEthernet(uplink, parent, 1, megabits()).put("phys_port_name", "p" + pf);
    for (int vf = 0; vf < ports / spec.uplinks - 2; vf++) {
      String representor = Names.netdev(uplink + "r" + vf);
      host.net
          .addEthernet(representor, parent, 1, megabits())
          .put("phys_port_name", "pf" + pf + "vf" + vf);
    }
  }

  void writeMissingNetdev(Set<String> upperNames) {
    if (driver.pci == null
        && !host.net.has(netdevs.get(0))
        && !upperNames.contains(netdevs.get(0))) {
      host.net.addEthernet(netdevs.get(0), null, 1, megabits());
    }
  }

  /** Writes the RDMA device itself, and returns the netdevs that its live ports stand on. */
  List<String> writeDevice() {
    if (driver.pci == null) {
      checkSoftwareNetdev();
    }
    long guid = nodeGuid();
    systemImageGuid =
        switch (driver.guids) {
          case CARD -> adapter == null ? guid : adapter.systemImageGuid;
          case HOST -> firstOfItsDriver().nodeGuid();
          case MAC -> guid;
        };
    Node dir = writeAttributes(name);
    if (driver.pci == null && driver.transport == Transport.ROCE) {
      dir.put("parent", netdevs.get(0));
    }
    PortLayout.writeHwCounters(dir, driver.counters("deviceHwCounters"));
    List<String> used = new ArrayList<>();
    for (int number = 1; number <= ports; number++) {
      writePort(dir, number);
      if (!netdevs.isEmpty() && !spec.switchdev && !spec.downPorts.contains(number)) {
        used.add(netdev(number).name());
      }
    }
    host.charDevices.add(spec, driver, ports, parentDir);
    if (spec.planes != null) {
      writePlanes(spec.planes);
    }
    spec.files.forEach((path, content) -> dir.at(path).writeWithParents(content));
    return used;
  }

  private Node writeAttributes(String device) {
    checkArgument(
        !host.sys.at("class/infiniband").at(device).exists(), "two devices are named %s", device);
    Node dir =
        host.sys
            .addDevice("infiniband", parentDir, device)
            .put("node_type", driver.transport.nodeType)
            .put("node_guid", Spelling.guid(nodeGuid()))
            .put("sys_image_guid", Spelling.guid(systemImageGuid))
            .put("node_desc", host.identity.hostName() + " " + device)
            .put("uevent", "NAME=" + device);
    driver.attributes.forEach(dir::put);
    return dir;
  }

  private void writePlanes(String device) {
    Driver planes = new Driver("PLANES");
    Node dir = writeAttributes(device);
    int lid = host.nextLid();
    for (int number = 1; number <= planes.ports; number++) {
      Node port = dir.dir("ports/" + number);
      PortLayout.write(port, planes, planes.rate, lid);
      new GidTable(port)
          .create(1, Spelling.gid(Spelling.LINK_LOCAL, nodeGuid()), planes.gidTypes, null);
    }
    host.charDevices.addMads(spec, device, planes, planes.ports, parentDir);
  }

  private void checkSoftwareNetdev() {
    Netdev netdev = host.net.get(netdevs.get(0), name);
    boolean rxe = driver.transport == Transport.ROCE;
    require(netdev.kind() != Kind.IPOIB, "needs Ethernet, not %s", netdev.name());
    checkArgument(
        !rxe || netdev.kind() != Kind.VLAN,
        "the kernel puts no rxe device on a VLAN: put %s on the netdev beneath %s",
        name,
        netdev.name());
    for (DeviceLayout other : host.devices.values()) {
      checkArgument(
          other.ordinal >= ordinal
              || other.driver.pci != null
              || other.driver.transport != driver.transport
              || !other.netdevs.equals(netdevs),
          "%s and %s are both on %s, but a netdev takes one device of a driver",
          other.name,
          name,
          netdev.name());
    }
  }

  private void writePort(Node device, int number) {
    Node port = device.dir("ports/" + number);
    PortLayout.write(port, driver, rate, host.nextLid());
    if (spec.switchdev) {
      new GidTable(port).create(0, "", List.of(), null);
      if (number % (ports / spec.uplinks) == 1) {
        port.put("state", "1: DOWN").put("phys_state", "3: Disabled");
      }
      return;
    }
    if (spec.internal && requireNonNull(function).dir().name().matches(".*\\.[01]")) {
      PortLayout.refuseErrorCounters(port);
    }
    if (driver.legacy) {
      Node cm = device.dir(name);
      host.sys.dir("class/infiniband_cm").link(name, cm);
      PortLayout.writeCmCounters(cm.dir(Integer.toString(number)));
    } else if (driver.transport.hasManagementDatagrams()) {
      PortLayout.writeCmCounters(port);
    }
    String gid =
        switch (driver.transport) {
          case ROCE -> Spelling.gid(Spelling.LINK_LOCAL, Spelling.eui64(netdev(number).mac()));
          case IWARP -> Spelling.gid(netdev(number).mac() << 16, 0);
          case INFINIBAND, EFA -> Spelling.gid(Spelling.LINK_LOCAL, portGuid(number));
        };
    new GidTable(port)
        .create(
            spec.gidSlots == 0 ? driver.gidSlots : spec.gidSlots,
            gid,
            driver.gidTypes,
            driver.transport.isEthernet() ? netdev(number).name() : null);
  }

  private Netdev netdev(int port) {
    Netdev own = host.net.get(netdevs.get(port - 1), name);
    return driver.transport == Transport.ROCE ? host.net.masterOrSelf(own) : own;
  }

  private DeviceLayout firstOfItsDriver() {
    return Iterables.tryFind(host.devices.values(), other -> other.spec.profile == spec.profile)
        .or(this);
  }

  private long nodeGuid() {
    if (spec.nodeGuid != null) {
      return spec.nodeGuid;
    }
    return driver.pci == null || driver.guids == Driver.Guids.MAC
        ? Spelling.eui64(host.net.get(netdevs.get(0), name).mac())
        : host.identity.guid(FIRST_GUID + 0x100L * (ordinal + 1));
  }

  /** mlx5 and hfi1 give their one port the node's GUID; mlx4 numbers its ports on from it. */
  private long portGuid(int port) {
    return nodeGuid() + (ports == 1 ? 0 : port);
  }

  private long megabits() {
    Double gigabits = Doubles.tryParse(rate.replaceFirst(" .*", ""));
    return gigabits == null ? -1 : Math.round(gigabits * 1000);
  }
}
