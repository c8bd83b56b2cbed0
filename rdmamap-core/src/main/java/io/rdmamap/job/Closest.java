package io.rdmamap.job;

import com.google.common.collect.Multimaps;
import io.rdmamap.device.PciFunction;
import io.rdmamap.placement.PciDistance;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Chooses PCI functions that are close together. A host is a tree of NUMA nodes, host bridges and
 * switches, and of the branches that serve equally well the one with the least room is taken.
 */
final class Closest<T> {
  private final Function<T, Optional<PciFunction>> functionOf;

  private Closest(Function<T, Optional<PciFunction>> functionOf) {
    this.functionOf = functionOf;
  }

  /** Returns some of the items, of which there must be enough. Of equals, it takes the first. */
  static <T> List<T> of(List<T> items, int count, Function<T, Optional<PciFunction>> functionOf) {
    return new Closest<>(functionOf).choose(items, count, 0);
  }

  private record Choice<T>(List<T> items, int farthest, int sum, int room) {}

  private List<T> choose(List<T> items, int count, int depth) {
    if (items.size() == count) {
      return items;
    }
    Collection<List<T>> branches =
        Multimaps.asMap(Multimaps.index(items, item -> branch(item, depth))).values();
    int largest = branches.stream().mapToInt(List::size).max().orElseThrow();
    int taken = Math.min(count, largest);
    Choice<T> best =
        Collections.min(
            branches.stream()
                .filter(branch -> branch.size() >= taken)
                .map(branch -> rate(choose(branch, taken, depth + 1), branch.size()))
                .toList(),
            Comparator.<Choice<T>>comparingInt(Choice::farthest)
                .thenComparingInt(Choice::sum)
                .thenComparingInt(Choice::room));
    List<T> chosen = new ArrayList<>(best.items());
    if (taken < count) {
      List<T> rest = items.stream().filter(item -> !best.items().contains(item)).toList();
      chosen.addAll(choose(rest, count - taken, depth));
    }
    return chosen;
  }

  private Object branch(T item, int depth) {
    List<Object> path = new ArrayList<>();
    functionOf
        .apply(item)
        .ifPresent(
            pci -> {
              path.addAll(List.of(pci.numaNode(), pci.hostBridge()));
              path.addAll(pci.bridges());
              path.add(pci.address().slot());
            });
    return depth < path.size() ? path.get(depth) : item;
  }

  private Choice<T> rate(List<T> items, int room) {
    List<PciFunction> placed =
        items.stream().flatMap(item -> functionOf.apply(item).stream()).toList();
    int farthest = 0;
    int sum = 0;
    for (int i = 0; i < placed.size(); i++) {
      for (PciFunction other : placed.subList(0, i)) {
        int steps = PciDistance.between(placed.get(i), other).compareTo(PciDistance.PIX);
        farthest = Math.max(farthest, steps);
        sum += steps;
      }
    }
    return new Choice<>(items, farthest, sum, room);
  }
}
