package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import io.rdmamap.placement.Subnet;
import io.rdmamap.settings.ProcessLimits;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.Names;
import java.net.Inet4Address;
import java.util.List;

/**
 * Changes how a {@link FakeHost} is set up round its adapters. A preset is bare metal, and its
 * process has no limits; any other host shows only the settings that are made here. Thread-safe.
 */
public final class FakeSettings {
  private static final List<String> ARP_FILES =
      List.of("arp_ignore", "arp_announce", "arp_filter", "rp_filter", "accept_local");
  private static final String JOB_CGROUP = "sys/fs/cgroup/job";

  private final Machine machine;

  FakeSettings(Machine machine) {
    this.machine = machine;
  }

  /** Sets the MTU of a netdev, and of the members if it is a bond. */
  public FakeSettings mtu(String netdev, int bytes) {
    checkArgument(bytes >= 68 && bytes <= 65_535, "an MTU of %s is not from 68 to 65535", bytes);
    return change(
        () -> {
          if (netdev(netdev).put("mtu", bytes).at("bonding").exists()) {
            new FakeNetdev(machine, netdev).lowers().forEach(each -> each.dir().put("mtu", bytes));
          }
          machine.pushes.netdev(netdev);
        });
  }

  /**
   * Puts an IPv4 subnet such as {@code 192.0.2.0/24} on a netdev's link. Its ARP settings appear,
   * with the kernel's defaults.
   */
  public FakeSettings subnet(String netdev, String cidr) {
    Subnet subnet = Subnet.parse(cidr);
    checkArgument(subnet.address() instanceof Inet4Address, "%s is not IPv4", cidr);
    String route =
        "%s\t%08X\t00000000\t0001\t0\t0\t0\t%08X\t0\t0\t0"
            .formatted(
                netdev,
                Integer.reverseBytes(InetAddresses.coerceToInteger(subnet.address())),
                Integer.reverseBytes((int) (-1L << (Integer.SIZE - subnet.prefixLength()))));
    return change(
        () -> {
          netdev(netdev);
          append(machine.root.dir("proc/self/net"), "route", route);
          arpFolder("all");
          arpFolder(netdev);
        });
  }

  /** Sets {@code net.ipv4.conf.NETDEV.NAME}, such as {@code arp_ignore} for {@code all}. */
  public FakeSettings arp(String netdev, String name, int value) {
    checkArgument(ARP_FILES.contains(name), "no setting \"%s\"; there is %s", name, ARP_FILES);
    return change(() -> arpFolder(netdev).put(name, value));
  }

  /** Sets the bytes that the process may lock, or {@link ProcessLimits#UNLIMITED}. */
  public FakeSettings lockedMemory(long bytes) {
    checkArgument(bytes >= 0, "a limit of %s bytes is negative", bytes);
    String limit = bytes == ProcessLimits.UNLIMITED ? "unlimited" : Long.toString(bytes);
    String row = "%-25s %-20s %-20s %-10s";
    String heading = row.formatted("Limit", "Soft Limit", "Hard Limit", "Units");
    String locked = row.formatted("Max locked memory", limit, limit, "bytes");
    return change(() -> process().put("limits", heading + "\n" + locked));
  }

  /** Gives the process {@code CAP_IPC_LOCK}, or takes it away. */
  public FakeSettings mayLockAnyMemory(boolean capable) {
    return change(() -> process().put("status", status(capable)));
  }

  /** Puts the process in the cgroup {@code /job}, and limits its use of one more device. */
  public FakeSettings cgroupLimit(String device, int handles, int objects) {
    checkArgument(handles >= 0 && objects >= 0, "a limit cannot be negative");
    String line = Names.device(device) + " hca_handle=%s hca_object=%s ";
    return change(
        () -> {
          process().put("cgroup", "0::/job");
          append(machine.root.dir(JOB_CGROUP), "rdma.max", line.formatted(handles, objects));
          append(machine.root.dir(JOB_CGROUP), "rdma.current", line.formatted(0, 0));
        });
  }

  /** Sets what the link above a card or a switch's upstream port has trained at, at both ends. */
  public FakeSettings pciLink(String address, int generation, int lanes) {
    return change(
        () -> {
          Node bridge = function(address).parent();
          setLink(bridge, "current", generation, lanes);
          bridge.children().forEach(each -> setLink(each, "current", generation, lanes));
        });
  }

  /** Sets the best link that the slot above a function offers, and trains the link at that. */
  public FakeSettings pciSlot(String address, int generation, int lanes) {
    return change(
        () -> {
          setLink(function(address).parent(), "max", generation, lanes);
          pciLink(address, generation, lanes);
        });
  }

  /**
   * Binds a function to another driver such as {@code vfio-pci}, or to none if the name is empty.
   * Its RDMA devices are {@linkplain FakeDevice#unplug unplugged}.
   */
  public FakeSettings pciDriver(String address, String driver) {
    return change(
        () -> {
          Node function = function(address);
          for (FakeDevice device : machine.pluggedDevices()) {
            if (device.dir().parent().parent().equals(function)) {
              device.unplug();
            }
          }
          if (function.at("driver").isLink()) {
            function.at("driver").at(function.name()).delete();
            function.at("driver").delete();
          }
          if (!driver.isEmpty()) {
            Node folder = machine.root.dir("sys/bus/pci/drivers/" + Names.driver(driver));
            function.link("driver", folder.link(function.name(), function));
          }
        });
  }

  /** Shows the ACS register of every bridge, as root sees it, with redirection on or off. */
  public FakeSettings acs(boolean redirect) {
    // Source validation, both redirects and upstream forwarding: what Linux turns on for an IOMMU.
    String config = "\0".repeat(0x100) + "\r\0\1\0\u001f\0" + (redirect ? "\u001d" : "\0") + "\0";
    return change(
        () ->
            functions().stream()
                .filter(function -> function.text("class").startsWith("0x0604"))
                .forEach(bridge -> bridge.at("config").writeWithParents(config)));
  }

  /**
   * Gives each PCI function an IOMMU group of a type such as {@code identity} or {@code DMA-FQ}.
   */
  public FakeSettings iommu(String type) {
    return change(
        () -> {
          int number = 0;
          for (Node function : functions()) {
            Node group = machine.root.dir("sys/kernel/iommu_groups/" + number++).put("type", type);
            function.at("iommu_group").delete();
            function.link("iommu_group", group);
          }
        });
  }

  /** Loads NVIDIA's driver, with or without its peer memory module. */
  public FakeSettings peerMemory(boolean loaded) {
    return change(
        () -> {
          Node module = machine.root.dir("sys/module/nvidia").parent().at("nvidia_peermem");
          module.delete();
          if (loaded) {
            module.create().put("version", "550.54.15");
          }
        });
  }

  /** Makes the host a virtual machine, or bare metal. */
  public FakeSettings virtualMachine(boolean virtual) {
    String flags = "flags\t\t: fpu sse2" + (virtual ? " hypervisor" : "");
    return change(() -> machine.root.dir("proc").put("cpuinfo", "processor\t: 0\n" + flags));
  }

  private Node netdev(String name) {
    Node dir = machine.classDir("net").at(Names.netdev(name));
    checkArgument(dir.isDirectory(), "no netdev %s", name);
    return dir;
  }

  private Node arpFolder(String netdev) {
    Node dir = machine.root.at("proc/sys/net/ipv4/conf").at(Names.netdev(netdev));
    if (!dir.exists()) {
      ARP_FILES.forEach(file -> dir.create().put(file, 0));
    }
    return dir;
  }

  private Node process() {
    Node dir = machine.root.at("proc/self");
    if (!dir.at("status").exists()) {
      dir.create().put("status", status(false)).put("cgroup", "0::/");
      machine.root.dir("sys/fs/cgroup");
    }
    return dir;
  }

  private static String status(boolean mayLock) {
    return "VmPin:\t       0 kB\nCapEff:\t000000000000" + (mayLock ? "4000" : "0000");
  }

  private List<Node> functions() {
    return machine.root.at("sys/bus/pci/devices").children().stream()
        .filter(Node::isDirectory)
        .map(Node::real)
        .toList();
  }

  private Node function(String address) {
    String name = new PciSpec().address(address).address;
    Node function = machine.root.at("sys/bus/pci/devices/" + name);
    checkArgument(function.isDirectory(), "no PCI function %s", address);
    return function.real();
  }

  /** A VF, which shows a width of 0, has no link of its own. */
  private static void setLink(Node function, String which, int generation, int lanes) {
    PciSpec link = new PciSpec().link(generation, lanes);
    if (!function.at(which + "_link_width").text().orElse("0").equals("0")) {
      function
          .put(which + "_link_speed", PciLayout.speed(link.generation))
          .put(which + "_link_width", link.lanes);
    }
  }

  private static void append(Node dir, String file, String line) {
    dir.put(file, dir.at(file).text().map(text -> text + "\n").orElse("") + line);
  }

  private FakeSettings change(Runnable change) {
    machine.run(change);
    return this;
  }
}
