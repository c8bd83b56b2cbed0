package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static io.rdmamap.testkit.internal.sysfs.Spelling.hex;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.PciModel;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes host bridges, switches and functions under /sys/devices, and gives out addresses. */
final class PciLayout {
  private static final ImmutableList<String> SPEEDS =
      ImmutableList.of("2.5", "5.0", "8.0", "16.0", "32.0", "64.0");
  private static final int CPUS_PER_NODE = 16;

  /** A function, and the bus that it is on. */
  record Function(Node dir, Bus bus, PciModel model) {}

  /** What hangs beneath one bridge. Its name is the domain and number, as {@code 0000:3b}. */
  record Bus(Node dir, String name, int numaNode) {}

  private final Node sys;
  private final Set<String> reservedBuses = new HashSet<>();
  private final Set<String> reserved;
  private final Map<String, String> owners = new HashMap<>();
  private final Map<List<Integer>, Bus> hostBridges = new HashMap<>();
  private final Map<String, Bus> switches = new HashMap<>();
  private final Map<String, Bus> slots = new HashMap<>();
  private final Map<String, Integer> virtualFunctions = new HashMap<>();
  private int nextBus = 0x10;

  /** Automatic addresses keep off the buses of {@code chosenAddresses}. */
  PciLayout(Node sys, Collection<String> chosenAddresses) {
    this.sys = sys;
    this.reserved = new HashSet<>(chosenAddresses);
    chosenAddresses.forEach(address -> reservedBuses.add(busOf(address)));
  }

  void addSwitch(String name, PciSpec spec) {
    String owner = "PCI switch " + name;
    checkArgument(!switches.containsKey(name), "%s is declared twice", owner);
    Function upstream = add(owner, spec, PciModel.SWITCH_PORT);
    switches.put(name, new Bus(upstream.dir(), newBus(), upstream.bus().numaNode()));
  }

  Function add(String owner, PciSpec spec, PciModel model) {
    String address = spec.address;
    String busName = address == null ? null : busOf(address);
    Bus slot = busName == null ? null : slots.get(busName);
    if (slot == null) {
      Bus above = busAbove(owner, spec);
      PciModel port = spec.behind == null ? PciModel.ROOT_PORT : PciModel.SWITCH_PORT;
      Node bridge = write("a bridge", above, freeAddress(above, 8), port, new PciSpec()).dir();
      slot = new Bus(bridge, busName == null ? newBus() : busName, above.numaNode());
      slots.put(slot.name(), slot);
      // Both ends of a link report what it trained at.
      writeLink(bridge, port, spec, model);
    } else if (spec.isPlaced()) {
      checkArgument(
          busAbove(owner, spec).dir().equals(slot.dir().parent()),
          "%s is on bus %s, which an earlier function has placed elsewhere",
          owner,
          busName);
    }
    return write(owner, slot, address == null ? freeAddress(slot, 1) : address, model, spec);
  }

  /** Adds the next function of a card. */
  Function addBeside(String owner, Function first, PciSpec spec, PciModel model) {
    checkArgument(!spec.isPlaced(), "%s sits where its adapter does, and cannot be placed", owner);
    String address = spec.address == null ? freeAddress(first.bus(), 1) : spec.address;
    return write(owner, first.bus(), address, model, spec);
  }

  Function addVirtual(String owner, Function physical, PciSpec spec) {
    checkArgument(spec.generation == 0, "%s is a virtual function, with no link of its own", owner);
    Function function = addBeside(owner, physical, spec, physical.model().withDevice(0x101e));
    int count = virtualFunctions.merge(physical.dir().name(), 1, Integer::sum);
    physical
        .dir()
        .link("virtfn" + (count - 1), function.dir())
        .put("sriov_numvfs", count)
        .put("sriov_totalvfs", Math.max(count, 8));
    function
        .dir()
        .link("physfn", physical.dir())
        .put("current_link_speed", "Unknown")
        .put("current_link_width", 0);
    return function;
  }

  /** Adds an mlx5 sub-function, on the auxiliary bus beneath its PCI function. */
  Node addAuxiliary(Function parent, int number) {
    Node dir = parent.dir().dir("mlx5_core.sf." + (number + 1)).put("sfnum", number);
    register(dir, "auxiliary", "mlx5_core.sf");
    return dir;
  }

  private Bus busAbove(String owner, PciSpec spec) {
    if (spec.behind != null) {
      Bus bus = switches.get(spec.behind);
      checkArgument(
          bus != null,
          "%s is behind %s, but no earlier PCI switch has that name",
          owner,
          spec.behind);
      checkArgument(
          spec.hostBridge == null && (spec.numaNode == null || spec.numaNode == bus.numaNode()),
          "%s is behind %s, which decides its NUMA node (%s) and host bridge",
          owner,
          spec.behind,
          bus.numaNode());
      return bus;
    }
    int node = requireNonNullElse(spec.numaNode, 0);
    List<Integer> key = List.of(node, requireNonNullElse(spec.hostBridge, 0));
    Bus bus = hostBridges.get(key);
    if (bus == null || owners.containsKey(bus.name() + ":1f.0")) {
      String name = newBus();
      bus = new Bus(sys.dir("devices/pci" + name), name, node);
      hostBridges.put(key, bus);
    }
    return bus;
  }

  private String newBus() {
    String name;
    do {
      name = hex(nextBus >> 8, 4) + ":" + hex(nextBus, 2);
      nextBus++;
    } while (reservedBuses.contains(name));
    return name;
  }

  private String freeAddress(Bus bus, int step) {
    for (int i = 0; i < 256; i += step) {
      String address = bus.name() + ":" + hex(i >> 3, 2) + "." + (i & 7);
      if (!owners.containsKey(address) && !reserved.contains(address)) {
        return address;
      }
    }
    throw new IllegalArgumentException("PCI bus " + bus.name() + " has no address left");
  }

  private Function write(String owner, Bus bus, String address, PciModel model, PciSpec spec) {
    String other = owners.putIfAbsent(address, owner);
    checkArgument(other == null, "%s and %s both have PCI address %s", other, owner, address);
    checkArgument(
        spec.generation <= model.generation() && spec.lanes <= model.lanes(),
        "%s supports at most PCIe generation %s x%s",
        owner,
        model.generation(),
        model.lanes());
    int firstCpu = Math.max(bus.numaNode(), 0) * CPUS_PER_NODE;
    Node dir =
        bus.dir()
            .dir(address)
            .put("vendor", "0x" + hex(model.vendor(), 4))
            .put("device", "0x" + hex(model.device(), 4))
            .put("subsystem_vendor", "0x" + hex(model.vendor(), 4))
            .put("subsystem_device", "0x0001")
            .put("class", "0x" + hex(model.deviceClass(), 6))
            .put("revision", "0x00")
            .put("numa_node", bus.numaNode())
            .put("local_cpulist", firstCpu + "-" + (firstCpu + CPUS_PER_NODE - 1));
    writeLink(dir, model, spec, model);
    register(dir, "pci", model.driver());
    return new Function(dir, bus, model);
  }

  private static void writeLink(Node dir, PciModel own, PciSpec spec, PciModel card) {
    boolean chosen = spec.generation != 0;
    dir.put("max_link_speed", speed(own.generation()))
        .put("max_link_width", own.lanes())
        .put("current_link_speed", speed(chosen ? spec.generation : card.generation()))
        .put("current_link_width", chosen ? spec.lanes : card.lanes());
  }

  static String speed(int generation) {
    return SPEEDS.get(generation - 1) + " GT/s PCIe";
  }

  private void register(Node device, String busName, String driverName) {
    Node bus = sys.dir("bus/" + busName);
    Node driver = bus.dir("drivers/" + driverName).link(device.name(), device);
    bus.dir("devices").link(device.name(), device);
    device.link("subsystem", bus).link("driver", driver);
  }

  private static String busOf(String address) {
    return address.substring(0, address.lastIndexOf(':'));
  }
}
