package io.rdmamap.internal.match;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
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
   * Keeps the order, except that a change which leaves a place comes before the one that takes it.
   *
   * @param split turns a move that is part of a ring into two: out of its place, and into the next
   */
  public static <T> ImmutableList<T> order(
      List<T> changes,
      Function<T, Optional<?>> leaves,
      Function<T, Optional<?>> takes,
      Function<T, List<T>> split) {
    Map<Object, T> leaving = new HashMap<>();
    changes.forEach(change -> leaves.apply(change).ifPresent(place -> leaving.put(place, change)));
    ImmutableList.Builder<T> ordered = ImmutableList.builder();
    Set<T> placed = Sets.newIdentityHashSet();
    for (T first : changes) {
      Deque<T> chain = new ArrayDeque<>();
      T next = first;
      while (next != null && placed.add(next)) {
        chain.push(next);
        next = takes.apply(next).map(leaving::get).orElse(null);
      }
      if (chain.size() > 1 && first.equals(next)) {
        List<T> halves = split.apply(chain.removeLast());
        chain.addFirst(halves.get(0));
        chain.addLast(halves.get(1));
      }
      ordered.addAll(chain);
    }
    return ordered.build();
  }
}
