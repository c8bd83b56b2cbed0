package io.rdmamap.watch;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A device with the last value that could be read of each property that is compared. Comparing each
 * read with the one before would miss a port that went from active to unreadable to down.
 *
 * @param gaps the problems of what has never been read
 */
record LastKnown(RdmaDevice device, List<Problem> gaps) {
  Inventory asInventory() {
    return Inventory.of(List.of(device), gaps);
  }

  LastKnown updatedBy(RdmaDevice now, List<Problem> problems) {
    Inventory read = Inventory.of(List.of(now), problems);
    String name = now.name();
    Map<Integer, RdmaPort> ports = new TreeMap<>();
    now.ports().forEach(port -> ports.put(port.number(), port));
    for (RdmaPort before : device.ports()) {
      RdmaPort old = before.toBuilder().id(new PortId(name, before.number())).build();
      RdmaPort port = ports.get(old.number());
      // The kernel takes all the ports away just before the device, and at no other time.
      if (now.ports().isEmpty() || read.lacks(old.id(), Aspect.PORTS)) {
        ports.put(old.number(), old);
      } else if (port != null) {
        ports.put(old.number(), fill(port, old, read));
      }
    }
    RdmaDevice.Builder filled =
        read.lacks(name, Aspect.DEVICE)
            ? device.toBuilder().name(name)
            : now.toBuilder()
                .nodeGuid(now.nodeGuid().or(device::nodeGuid).orElse(null))
                .firmwareVersion(now.firmwareVersion().or(device::firmwareVersion).orElse(null));
    if (device.pciFunction().isPresent()
        && (now.pciFunction().isEmpty() || (read.lacks(name, Aspect.PCI) && !hasLink(now)))) {
      filled.pciFunction(device.pciFunction().get()).auxiliaryId(device.auxiliaryId().orElse(null));
    }
    return new LastKnown(filled.ports(ports.values()).build(), stillUnread(name, problems));
  }

  private static boolean hasLink(RdmaDevice device) {
    return device.pciFunction().flatMap(function -> function.currentLink()).isPresent();
  }

  private static RdmaPort fill(RdmaPort now, RdmaPort old, Inventory read) {
    return now.toBuilder()
        .state(now.state().isKnown() ? now.state() : old.state())
        .physicalState(now.physicalState().isKnown() ? now.physicalState() : old.physicalState())
        .linkLayer(now.linkLayer().isKnown() ? now.linkLayer() : old.linkLayer())
        .rate(now.rate().or(old::rate).orElse(null))
        .lid(either(now.lid(), old.lid()))
        .derivedMtu(either(now.derivedMtu(), old.derivedMtu()))
        .gids(gids(now, old, read))
        .gidTableRead(now.gidTableRead() || old.gidTableRead())
        .build();
  }

  private static OptionalInt either(OptionalInt now, OptionalInt old) {
    return now.isPresent() ? now : old;
  }

  private static ImmutableList<GidEntry> gids(RdmaPort now, RdmaPort old, Inventory read) {
    Set<Optional<String>> slots = new LinkedHashSet<>();
    for (Problem problem : read.problems()) {
      if (problem.affects(now.id(), Aspect.GIDS)) {
        slots.add(problem.item());
      }
    }
    // What a slot means, and whether it is in use, depends on the link layer.
    if (slots.contains(Optional.<String>empty()) || read.lacks(now.id(), Aspect.LINK_LAYER)) {
      return old.gids();
    }
    Predicate<GidEntry> unread = gid -> slots.contains(Optional.of(Integer.toString(gid.index())));
    List<GidEntry> gids = new ArrayList<>(now.gids());
    gids.removeIf(unread);
    old.gids().stream().filter(unread).forEach(gids::add);
    gids.sort(Comparator.comparingInt(GidEntry::index));
    return ImmutableList.copyOf(gids);
  }

  /** Returns what both the gaps and these problems hide. */
  private List<Problem> stillUnread(String name, List<Problem> problems) {
    Set<Problem> both = new LinkedHashSet<>();
    for (Problem earlier : gaps) {
      Problem gap =
          earlier.device().orElse(name).equals(name)
              ? earlier
              : Problem.builder(earlier.kind(), earlier.path(), earlier.message())
                  .device(name)
                  .build();
      for (Problem problem : problems) {
        if (covers(gap, problem, name)) {
          both.add(problem);
        } else if (covers(problem, gap, name)) {
          both.add(gap);
        }
      }
    }
    return List.copyOf(both);
  }

  private static boolean covers(Problem wide, Problem narrow, String device) {
    return (wide.affects(device, narrow.aspect())
            || (wide.aspect() == Aspect.LINK_LAYER && narrow.aspect() == Aspect.GIDS))
        && (wide.port().isEmpty() || wide.port().equals(narrow.port()))
        && (wide.item().isEmpty() || wide.item().equals(narrow.item()));
  }
}
