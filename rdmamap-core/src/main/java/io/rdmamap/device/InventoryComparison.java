package io.rdmamap.device;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.rdmamap.device.InventoryChange.Kind;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.internal.match.DeviceMarks;
import io.rdmamap.internal.match.Pairing;
import io.rdmamap.internal.match.ReplayOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the differences between two inventories. */
final class InventoryComparison {
  /** One GID can stand in two slots, on a VLAN and on its parent, so the netdev comes first. */
  private static final ImmutableList<Function<GidEntry, Optional<?>>> GID_KEYS =
      ImmutableList.of(
          Optional::of,
          entry -> Optional.of(List.of(entry.gid(), entry.type(), entry.netdev())),
          entry -> Optional.of(List.of(entry.gid(), entry.type(), entry.index())),
          entry -> Optional.of(List.of(entry.gid(), entry.type())));

  private final ImmutableList.Builder<InventoryChange> changes = ImmutableList.builder();

  private final Inventory first;
  private final Inventory second;

  private InventoryComparison(Inventory earlier, Inventory later) {
    first = earlier;
    second = later;
  }

  static ImmutableList<InventoryChange> between(Inventory earlier, Inventory later) {
    InventoryComparison comparison = new InventoryComparison(earlier, later);
    comparison.devices(earlier.devices(), later.devices());
    return inOrder(comparison.changes.build(), Lists.transform(later.devices(), RdmaDevice::name));
  }

  /** Names can only be swapped by way of a third, which nobody saw, so one is made up. */
  static ImmutableList<InventoryChange> inOrder(
      List<InventoryChange> changes, Collection<String> names) {
    return ReplayOrder.order(
        changes,
        change -> name(change, change.earlierDevice()),
        change -> name(change, change.laterDevice()),
        rename -> {
          RdmaDevice earlier = rename.earlierDevice().orElseThrow();
          RdmaDevice later = rename.laterDevice().orElseThrow();
          String spare = earlier.name() + "~";
          while (names.contains(spare) || wasUsed(spare, changes)) {
            spare += "~";
          }
          return List.of(
              rename(earlier, earlier.withName(spare)), rename(later.withName(spare), later));
        });
  }

  private static boolean wasUsed(String name, List<InventoryChange> changes) {
    return changes.stream()
        .flatMap(change -> change.earlierDevice().stream())
        .anyMatch(device -> device.name().equals(name));
  }

  private static Optional<String> name(InventoryChange change, Optional<RdmaDevice> device) {
    Kind kind = change.kind();
    return kind == Kind.DEVICE_ADDED || kind == Kind.DEVICE_REMOVED || kind == Kind.DEVICE_RENAMED
        ? device.map(RdmaDevice::name)
        : Optional.empty();
  }

  private static InventoryChange rename(RdmaDevice earlier, RdmaDevice later) {
    return change(Kind.DEVICE_RENAMED, earlier, later, null, null);
  }

  private static InventoryChange change(
      Kind kind,
      @Nullable RdmaDevice earlier,
      @Nullable RdmaDevice later,
      @Nullable RdmaPort before,
      @Nullable RdmaPort now) {
    return new InventoryChange(
        kind,
        Optional.ofNullable(earlier),
        Optional.ofNullable(later),
        Optional.ofNullable(before),
        Optional.ofNullable(now),
        Optional.empty(),
        Optional.empty());
  }

  /** A device that went while it was being read is not hidden: it has left that name. */
  private static boolean hides(Inventory inventory, RdmaDevice device) {
    return inventory.problems().stream()
            .anyMatch(
                problem ->
                    problem.affects(device.name(), Aspect.DEVICE)
                        && problem.kind() != Problem.Kind.VANISHED)
        && inventory.device(device.name()).isEmpty();
  }

  private DeviceMarks marks(RdmaDevice device) {
    boolean unread =
        first.lacks(device.name(), Aspect.PCI) || second.lacks(device.name(), Aspect.PCI);
    return new DeviceMarks(
        device.name(),
        device.nodeGuid().filter(guid -> !guid.isZero()),
        Optional.of(List.of(device.pciAddress(), device.auxiliaryId()))
            .filter(place -> device.pciAddress().isPresent() || !unread),
        device.pciAddress().isPresent(),
        Optional.empty());
  }

  private void devices(List<RdmaDevice> earlier, List<RdmaDevice> later) {
    Pairing<RdmaDevice> past = DeviceMarks.match(earlier, later, this::marks);
    for (RdmaDevice device : past.unpaired()) {
      if (!hides(second, device)) {
        changes.add(change(Kind.DEVICE_REMOVED, device, null, null, null));
      }
    }
    for (RdmaDevice device : later) {
      RdmaDevice before = past.earlierSelf(device);
      if (before != null) {
        new Pair(before, device).compare();
      } else if (!hides(first, device)) {
        changes.add(change(Kind.DEVICE_ADDED, null, device, null, null));
      }
    }
  }

  static Optional<PciLink> pcieLink(RdmaDevice device) {
    return device.pciFunction().flatMap(PciFunction::currentLink);
  }

  /** A value that one side lacks may be unread, or hidden from this namespace. */
  private static boolean bothKnownAndDiffer(Optional<?> before, Optional<?> now) {
    return before.isPresent() && now.isPresent() && !before.equals(now);
  }

  private static boolean bothKnownAndDiffer(OptionalInt before, OptionalInt now) {
    return before.isPresent() && now.isPresent() && !before.equals(now);
  }

  /** One device at the two moments. */
  private final class Pair {
    private final RdmaDevice earlier;
    private final RdmaDevice later;

    Pair(RdmaDevice earlier, RdmaDevice later) {
      this.earlier = earlier;
      this.later = later;
    }

    void compare() {
      if (!earlier.name().equals(later.name())) {
        add(Kind.DEVICE_RENAMED, null, null);
      }
      if (bothKnownAndDiffer(earlier.firmwareVersion(), later.firmwareVersion())) {
        add(Kind.FIRMWARE_CHANGED, null, null);
      }
      if (bothKnownAndDiffer(pcieLink(earlier), pcieLink(later))) {
        add(Kind.PCIE_LINK_CHANGED, null, null);
      }
      for (RdmaPort port : earlier.ports()) {
        if (later.port(port.number()).isEmpty() && isRead(port, Aspect.PORTS)) {
          add(Kind.PORT_REMOVED, port, null);
        }
      }
      for (RdmaPort port : later.ports()) {
        RdmaPort before = earlier.port(port.number()).orElse(null);
        if (before != null) {
          port(before, port);
        } else if (isRead(port, Aspect.PORTS)) {
          add(Kind.PORT_ADDED, null, port);
        }
      }
    }

    /** Returns the problems of either moment with an aspect of a port, under its name then. */
    private Stream<Problem> problems(RdmaPort port, Aspect aspect) {
      PortId then = new PortId(earlier.name(), port.number());
      PortId now = new PortId(later.name(), port.number());
      return Stream.concat(
          first.problems().stream().filter(problem -> problem.affects(then, aspect)),
          second.problems().stream().filter(problem -> problem.affects(now, aspect)));
    }

    private boolean isRead(RdmaPort port, Aspect aspect) {
      return problems(port, aspect).findAny().isEmpty();
    }

    private void port(RdmaPort before, RdmaPort now) {
      if (differ(before.state(), now.state(), now)
          || differ(before.physicalState(), now.physicalState(), now)) {
        add(Kind.STATE_CHANGED, before, now);
      }
      if (!before.rate().equals(now.rate()) && isRead(now, Aspect.RATE)) {
        add(Kind.RATE_CHANGED, before, now);
      }
      if (now.linkLayer().equals(LinkLayer.INFINIBAND)
          && bothKnownAndDiffer(before.lid(), now.lid())) {
        add(Kind.LID_CHANGED, before, now);
      }
      if (bothKnownAndDiffer(before.derivedMtu(), now.derivedMtu())) {
        add(Kind.MTU_CHANGED, before, now);
      }
      // What a slot means, and whether it is in use, depends on the link layer.
      if (!before.gids().equals(now.gids()) && isRead(now, Aspect.LINK_LAYER)) {
        gids(before, now);
      }
    }

    /** One of a port's two states can show a change while the other is unread. */
    private boolean differ(OpenName before, OpenName now, RdmaPort port) {
      return !before.equals(now)
          && ((before.isKnown() && now.isKnown()) || isRead(port, Aspect.STATE));
    }

    private void gids(RdmaPort before, RdmaPort now) {
      Set<Optional<String>> unread =
          problems(now, Aspect.GIDS).map(Problem::item).collect(toImmutableSet());
      Predicate<GidEntry> comparable =
          entry ->
              !unread.contains(Optional.<String>empty())
                  && !unread.contains(Optional.of(Integer.toString(entry.index())));
      List<GidEntry> gidsBefore = before.gids().stream().filter(comparable).toList();
      List<GidEntry> gidsNow = now.gids().stream().filter(comparable).toList();
      Pairing<GidEntry> past = new Pairing<>(gidsBefore, gidsNow, GID_KEYS, (one, other) -> false);
      List<InventoryChange> found = new ArrayList<>();
      past.unpaired().forEach(entry -> found.add(gid(before, now, entry, null)));
      for (GidEntry entry : gidsNow) {
        GidEntry old = past.earlierSelf(entry);
        if (old == null
            || old.index() != entry.index()
            || bothKnownAndDiffer(old.netdev(), entry.netdev())) {
          found.add(gid(before, now, old, entry));
        }
      }
      changes.addAll(
          ReplayOrder.order(
              found,
              change -> change.earlierGid().map(GidEntry::index),
              change -> change.laterGid().map(GidEntry::index),
              move ->
                  List.of(
                      gid(before, now, move.earlierGid().orElseThrow(), null),
                      gid(before, now, null, move.laterGid().orElseThrow()))));
    }

    private InventoryChange gid(
        RdmaPort before, RdmaPort now, @Nullable GidEntry old, @Nullable GidEntry entry) {
      Kind kind = old == null ? Kind.GID_ADDED : entry == null ? Kind.GID_REMOVED : Kind.GID_MOVED;
      return new InventoryChange(
          kind,
          Optional.of(earlier),
          Optional.of(later),
          Optional.of(before),
          Optional.of(now),
          Optional.ofNullable(old),
          Optional.ofNullable(entry));
    }

    private void add(Kind kind, @Nullable RdmaPort before, @Nullable RdmaPort now) {
      changes.add(change(kind, earlier, later, before, now));
    }
  }
}
