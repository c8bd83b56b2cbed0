package io.rdmamap.internal.match;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.InventoryChange.Kind;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Orders changes so that they can be applied one by one: a name or a GID index is given up before
 * it is taken.
 */
public final class ReplayOrder {
  private ReplayOrder() {}

  /**
   * Orders the changes of devices. Names can only be swapped by way of a third, which nobody saw,
   * so one is made up.
   *
   * @param names those that devices have after the changes
   */
  public static ImmutableList<InventoryChange> ofDevices(
      List<InventoryChange> changes, Collection<String> names) {
    return order(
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
              rename(earlier, named(earlier, spare)), rename(named(later, spare), later));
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
    return InventoryChange.between(
            Inventory.of(List.of(earlier), List.of()), Inventory.of(List.of(later), List.of()))
        .get(0);
  }

  /** Returns a device under another name. */
  public static RdmaDevice named(RdmaDevice device, String name) {
    return device.toBuilder()
        .name(name)
        .ports(
            device.ports().stream()
                .map(port -> port.toBuilder().id(new PortId(name, port.number())).build())
                .toList())
        .build();
  }

  /**
   * Keeps the order, except that a change which leaves a place comes before the one that takes it.
   *
   * @param split turns a move that is part of a ring into two: out of its place, and into the next
   */
  public static ImmutableList<InventoryChange> order(
      List<InventoryChange> changes,
      Function<InventoryChange, Optional<?>> leaves,
      Function<InventoryChange, Optional<?>> takes,
      Function<InventoryChange, List<InventoryChange>> split) {
    Map<Object, InventoryChange> leaving = new HashMap<>();
    changes.forEach(change -> leaves.apply(change).ifPresent(place -> leaving.put(place, change)));
    ImmutableList.Builder<InventoryChange> ordered = ImmutableList.builder();
    Set<InventoryChange> placed = Sets.newIdentityHashSet();
    for (InventoryChange first : changes) {
      Deque<InventoryChange> chain = new ArrayDeque<>();
      InventoryChange next = first;
      while (next != null && placed.add(next)) {
        chain.push(next);
        next = takes.apply(next).map(leaving::get).orElse(null);
      }
      if (chain.size() > 1 && first.equals(next)) {
        List<InventoryChange> halves = split.apply(chain.removeLast());
        chain.addFirst(halves.get(0));
        chain.addLast(halves.get(1));
      }
      ordered.addAll(chain);
    }
    return ordered.build();
  }
}
