package io.rdmamap.watch;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.Problem;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.PortBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A device with the last value that could be read of each property that is compared. Comparing each
 * read with the one before would miss a port that went from active to unreadable to down.
 */
final class LastKnown {
  private LastKnown() {}

  static RdmaDevice of(RdmaDevice device, RdmaDevice now, List<Problem> problems) {
    Inventory read = Inventory.of(List.of(now), problems);
    String name = now.name();
    Map<Integer, RdmaPort> ports = new TreeMap<>();
    now.ports().forEach(port -> ports.put(port.number(), port));
    for (RdmaPort old : device.withName(name).ports()) {
      RdmaPort port = ports.get(old.number());
      // The kernel takes all the ports away just before the device, and at no other time.
      if (now.ports().isEmpty() || read.lacks(old.id(), Aspect.PORTS)) {
        ports.put(old.number(), old);
      } else if (port != null) {
        ports.put(old.number(), fill(port, old, read));
      }
    }
    DeviceBuilder filled =
        read.lacks(name, Aspect.DEVICE)
            ? DeviceBuilder.from(device).name(name)
            : DeviceBuilder.from(now)
                .nodeGuid(now.nodeGuid().or(device::nodeGuid).orElse(null))
                .firmwareVersion(now.firmwareVersion().or(device::firmwareVersion).orElse(null));
    boolean hasLink = now.pciFunction().flatMap(PciFunction::currentLink).isPresent();
    if (device.pciFunction().isPresent()
        && (now.pciFunction().isEmpty() || (read.lacks(name, Aspect.PCI) && !hasLink))) {
      filled.pciFunction(device.pciFunction().get()).auxiliaryId(device.auxiliaryId().orElse(null));
    }
    return filled.ports(ports.values()).build();
  }

  private static RdmaPort fill(RdmaPort now, RdmaPort old, Inventory read) {
    return PortBuilder.from(now)
        .state(now.state().isKnown() ? now.state() : old.state())
        .physicalState(now.physicalState().isKnown() ? now.physicalState() : old.physicalState())
        .linkLayer(now.linkLayer().isKnown() ? now.linkLayer() : old.linkLayer())
        .rate(now.rate().or(old::rate).orElse(null))
        .lid(now.lid().isPresent() ? now.lid() : old.lid())
        .derivedMtu(now.derivedMtu().isPresent() ? now.derivedMtu() : old.derivedMtu())
        .gids(gids(now, old, read))
        .gidTableRead(now.gidTableRead() || old.gidTableRead())
        .build();
  }

  private static ImmutableList<GidEntry> gids(RdmaPort now, RdmaPort old, Inventory read) {
    Set<Optional<String>> slots =
        read.problems().stream()
            .filter(problem -> problem.affects(now.id(), Aspect.GIDS))
            .map(Problem::item)
            .collect(toSet());
    // What a slot means, and whether it is in use, depends on the link layer.
    if (slots.contains(Optional.<String>empty()) || read.lacks(now.id(), Aspect.LINK_LAYER)) {
      return old.gids();
    }
    Predicate<GidEntry> unread = gid -> slots.contains(Optional.of(Integer.toString(gid.index())));
    List<GidEntry> gids = new ArrayList<>(now.gids());
    gids.removeIf(unread);
    old.gids().stream().filter(unread).forEach(gids::add);
    return ImmutableList.sortedCopyOf(Comparator.comparingInt(GidEntry::index), gids);
  }
}
