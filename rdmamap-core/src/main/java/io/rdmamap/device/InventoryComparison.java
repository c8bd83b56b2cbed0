package io.rdmamap.device;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multimaps;
import io.rdmamap.device.InventoryChange.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the differences between two inventories. */
final class InventoryComparison {
  /** Names move between devices, so a name counts only where the hardware does not disagree. */
  private static final ImmutableList<Function<RdmaDevice, Optional<?>>> DEVICE_KEYS =
      ImmutableList.of(
          device -> Optional.of(List.of(guid(device), place(device), device.name())),
          device -> guid(device).map(guid -> List.of(guid, place(device))),
          device -> device.pciAddress().map(address -> List.of(guid(device), place(device))),
          // A VF gets its GUID late, and a read of one can fail.
          device -> Optional.of(List.of(place(device), device.name())));

  /** One GID can stand in two slots, on a VLAN and on its parent, so the netdev comes first. */
  private static final ImmutableList<Function<GidEntry, Optional<?>>> GID_KEYS =
      ImmutableList.of(
          Optional::of,
          entry -> Optional.of(List.of(entry.gid(), entry.type(), entry.netdev())),
          entry -> Optional.of(List.of(entry.gid(), entry.type(), entry.index())),
          entry -> Optional.of(List.of(entry.gid(), entry.type())));

  private final ImmutableList.Builder<InventoryChange> changes = ImmutableList.builder();

  private final ImmutableSet<String> unreadEarlier;
  private final ImmutableSet<String> unreadLater;

  private InventoryComparison(Inventory earlier, Inventory later) {
    unreadEarlier = unreadPaths(earlier);
    unreadLater = unreadPaths(later);
  }

  private static ImmutableSet<String> unreadPaths(Inventory inventory) {
    return inventory.problems().stream().map(Problem::path).collect(toImmutableSet());
  }

  /** Returns whether a slot of the GID table, or a folder that holds it, could not be read. */
  private static boolean isUnread(Set<String> paths, PortId port, int slot) {
    String folder = "/sys/class/infiniband/" + port.device() + "/ports/" + port.number() + "/";
    return Stream.of(
            "gids", "gids/" + slot, "gid_attrs", "gid_attrs/types", "gid_attrs/types/" + slot)
        .anyMatch(file -> paths.contains(folder + file));
  }

  static ImmutableList<InventoryChange> between(Inventory earlier, Inventory later) {
    InventoryComparison comparison = new InventoryComparison(earlier, later);
    comparison.devices(earlier.devices(), later.devices());
    return comparison.changes.build();
  }

  private void devices(List<RdmaDevice> earlier, List<RdmaDevice> later) {
    Map<RdmaDevice, RdmaDevice> past = pair(earlier, later, DEVICE_KEYS);
    past.entrySet().removeIf(pair -> isOtherHardware(pair.getKey(), pair.getValue()));
    for (RdmaDevice device : earlier) {
      if (!past.containsValue(device)) {
        changes.add(InventoryChange.builder(Kind.DEVICE_REMOVED, device, null).build());
      }
    }
    for (RdmaDevice device : later) {
      RdmaDevice before = past.get(device);
      if (before == null) {
        changes.add(InventoryChange.builder(Kind.DEVICE_ADDED, null, device).build());
      } else {
        new Pair(before, device).compare();
      }
    }
  }

  private static boolean isOtherHardware(RdmaDevice one, RdmaDevice other) {
    return guid(one).isPresent() && guid(other).isPresent() && !guid(one).equals(guid(other));
  }

  private static Optional<Guid> guid(RdmaDevice device) {
    return device.nodeGuid().filter(guid -> !guid.isZero());
  }

  private static List<Object> place(RdmaDevice device) {
    return List.of(device.pciAddress(), device.auxiliaryId());
  }

  /** Maps later items to earlier ones, by the first key that just one unpaired item a side has. */
  private static <T> Map<T, T> pair(
      List<T> earlier, List<T> later, List<Function<T, Optional<?>>> keys) {
    Map<T, T> past = new HashMap<>();
    for (Function<T, Optional<?>> key : keys) {
      ImmutableListMultimap<Optional<?>, T> before =
          Multimaps.index(
              earlier.stream().filter(t -> !past.containsValue(t)).toList(), key::apply);
      ImmutableListMultimap<Optional<?>, T> after =
          Multimaps.index(later.stream().filter(t -> !past.containsKey(t)).toList(), key::apply);
      for (Optional<?> value : after.keySet()) {
        if (value.isPresent() && after.get(value).size() == 1 && before.get(value).size() == 1) {
          past.put(after.get(value).get(0), before.get(value).get(0));
        }
      }
    }
    return past;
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
        changes.add(change(Kind.DEVICE_RENAMED, null, null).build());
      }
      for (RdmaPort port : earlier.ports()) {
        if (later.port(port.number()).isEmpty()) {
          changes.add(change(Kind.PORT_REMOVED, port, null).build());
        }
      }
      for (RdmaPort port : later.ports()) {
        earlier
            .port(port.number())
            .ifPresentOrElse(
                before -> port(before, port),
                () -> changes.add(change(Kind.PORT_ADDED, null, port).build()));
      }
    }

    private void port(RdmaPort before, RdmaPort now) {
      if (!before.state().equals(now.state())
          || !before.physicalState().equals(now.physicalState())) {
        changes.add(change(Kind.STATE_CHANGED, before, now).build());
      }
      if (!before.rate().equals(now.rate())) {
        changes.add(change(Kind.RATE_CHANGED, before, now).build());
      }
      if (!before.gids().equals(now.gids())) {
        gids(before, now);
      }
    }

    private void gids(RdmaPort before, RdmaPort now) {
      Predicate<GidEntry> comparable =
          entry ->
              !isUnread(unreadEarlier, before.id(), entry.index())
                  && !isUnread(unreadLater, now.id(), entry.index());
      List<GidEntry> gidsBefore = before.gids().stream().filter(comparable).toList();
      List<GidEntry> gidsNow = now.gids().stream().filter(comparable).toList();
      Map<GidEntry, GidEntry> past = pair(gidsBefore, gidsNow, GID_KEYS);
      List<GidEntry> removed = new ArrayList<>(gidsBefore);
      removed.removeIf(past::containsValue);
      for (GidEntry entry : removed) {
        changes.add(change(Kind.GID_REMOVED, before, now).earlierGid(entry).build());
      }
      for (GidEntry entry : gidsNow) {
        GidEntry old = past.get(entry);
        if (old == null || old.index() != entry.index()) {
          Kind kind = old == null ? Kind.GID_ADDED : Kind.GID_MOVED;
          changes.add(change(kind, before, now).earlierGid(old).laterGid(entry).build());
        }
      }
    }

    private InventoryChange.Builder change(
        Kind kind, @Nullable RdmaPort before, @Nullable RdmaPort now) {
      return InventoryChange.builder(kind, earlier, later).earlierPort(before).laterPort(now);
    }
  }
}
