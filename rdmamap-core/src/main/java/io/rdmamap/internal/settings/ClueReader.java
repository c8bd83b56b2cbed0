package io.rdmamap.internal.settings;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Traffic;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.device.NetClass;
import io.rdmamap.internal.device.PciModels;
import io.rdmamap.internal.device.PciReader;
import io.rdmamap.internal.device.PciTree;
import io.rdmamap.internal.device.Values;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.rails.RailClues;
import io.rdmamap.settings.HostSettings;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads what tells of a host's rails beyond its devices. A sound port's driver is not asked. */
public final class ClueReader {
  private ClueReader() {}

  /** Reads the clues of the host at a root, whose inventory this is. */
  public static RailClues read(
      Supplier<Sysfs> look,
      Inventory inventory,
      Function<CounterSelection, CounterSnapshot> counters,
      Supervisor supervisor) {
    Set<PortId> used = carriedTraffic(inventory, counters);
    return supervisor.lookUp("PCI functions", () -> read(look.get(), inventory, used));
  }

  private static RailClues read(Sysfs sysfs, Inventory inventory, Set<PortId> carriedTraffic) {
    Map<PciAddress, PciFunction> working = new HashMap<>();
    inventory.devices().forEach(d -> d.pciFunction().ifPresent(f -> working.put(f.address(), f)));
    PciTree tree = new PciTree(sysfs);
    List<PciFunction> gpus = new ArrayList<>();
    List<PciFunction> bare = new ArrayList<>();
    List<PciFunction> others = new ArrayList<>();
    for (PciAddress address : tree.addresses()) {
      PciFunction known = working.get(address);
      if (known != null && (known.ids().isPresent() || known.physicalFunction().isPresent())) {
        Optional.of(known).filter(pci -> pci.physicalFunction().isEmpty()).ifPresent(others::add);
        continue;
      }
      Dir dir = tree.find(address, null);
      if (dir == null) {
        continue;
      }
      int type = Values.id(dir, "class").orElse(0);
      if (PciModels.gpu(address, dir, type) == PciModels.Gpu.DISCRETE) {
        gpus.add(PciReader.outline(address, dir).build());
      } else if (PciSettingsReader.isNetwork(type >> 8) && !dir.has("physfn")) {
        PciFunction adapter =
            PciReader.outline(address, dir).numaNode(PciReader.numaNode(dir)).build();
        (known == null && isBare(adapter, sysfs, dir) ? bare : others).add(adapter);
      }
    }
    return new RailClues(
        gpus,
        bare,
        others,
        carriedTraffic,
        netdevDown(sysfs, inventory),
        SettingsReader.showsDev(sysfs));
  }

  private static boolean isBare(PciFunction adapter, Sysfs sysfs, Dir dir) {
    return !adapter.isHandedOver()
        && !PciSettingsReader.mayHaveDevice(sysfs, dir)
        && (adapter.driver().isEmpty()
            || SettingsReader.namespaceMode(sysfs) != HostSettings.NamespaceMode.EXCLUSIVE);
  }

  /** Returns the ports that are down or have no address, and have been used since boot. */
  private static Set<PortId> carriedTraffic(
      Inventory inventory, Function<CounterSelection, CounterSnapshot> counters) {
    List<PortId> idle =
        inventory.ports().stream().filter(ClueReader::mayBeSpare).map(RdmaPort::id).toList();
    if (idle.isEmpty()) {
      return Set.of();
    }
    CounterSelection traffic = CounterSelection.traffic().on(DeviceFilter.onlyPorts(idle));
    return counters.apply(traffic).ports().stream()
        .filter(port -> showsTraffic(port.traffic()))
        .map(PortCounters::id)
        .collect(toImmutableSet());
  }

  private static boolean mayBeSpare(RdmaPort port) {
    return EnumSet.of(PortRole.PHYSICAL, PortRole.BOND, PortRole.UPLINK).contains(port.role())
        && port.state().isKnown()
        && (!port.isActive()
            || (port.linkLayer().equals(LinkLayer.ETHERNET)
                && !port.gids().isEmpty()
                && port.gids().stream().allMatch(entry -> entry.gid().isLinkLocal())));
  }

  private static boolean showsTraffic(Traffic<Reading> traffic) {
    return Stream.of(traffic.rxBytes(), traffic.txBytes(), traffic.rxPackets(), traffic.txPackets())
        .anyMatch(reading -> reading.value().filter(count -> count.signum() > 0).isPresent());
  }

  /** InfiniBand's verbs work with IPoIB down. */
  private static Set<PortId> netdevDown(Sysfs sysfs, Inventory inventory) {
    NetClass net = new NetClass(sysfs);
    ImmutableSet.Builder<PortId> down = ImmutableSet.builder();
    for (RdmaPort port : inventory.ports()) {
      if (port.isActive()
          && !port.linkLayer().equals(LinkLayer.INFINIBAND)
          && !port.role().isView()
          && !port.netdevs().isEmpty()) {
        Dir dir = net.dirOf(port.netdevs().get(0), port.gids());
        if (dir != null && NetdevReader.isDown(dir)) {
          down.add(port.id());
        }
      }
    }
    return down.build();
  }
}
