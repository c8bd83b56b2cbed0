package io.rdmamap.placement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Puts each item on one of the places that it accepts, as evenly as is possible. Taking the
 * emptiest place is not enough: an early item may take the only place that a later one accepts. So
 * each new item may push a chain of others along, towards the emptiest place that it can reach.
 */
final class EvenSpread<I, P> {
  private final Map<I, List<P>> choices;
  private final Map<I, P> placed = new LinkedHashMap<>();
  private final ListMultimap<P, I> occupants = MultimapBuilder.hashKeys().arrayListValues().build();

  private EvenSpread(Map<I, List<P>> choices) {
    this.choices = choices;
  }

  /**
   * Returns the place of each item that accepts one. Of equal places, the earlier is preferred.
   *
   * @param had the places where items start, which must be evenly filled. They are moved only to
   *     make room.
   */
  static <I, P> Map<I, P> of(Map<I, List<P>> choices, BiPredicate<I, P> had) {
    EvenSpread<I, P> spread = new EvenSpread<>(choices);
    List<I> rest = new ArrayList<>();
    choices.forEach(
        (item, places) ->
            places.stream()
                .filter(place -> had.test(item, place))
                .findFirst()
                .ifPresentOrElse(place -> spread.move(item, place), () -> rest.add(item)));
    rest.forEach(spread::add);
    return spread.placed;
  }

  /** Returns the place that the item has left, if any. */
  private @Nullable P move(I item, P place) {
    occupants.put(place, item);
    P left = placed.put(item, place);
    if (left != null) {
      occupants.remove(left, item);
    }
    return left;
  }

  private void add(I item) {
    Map<P, I> reachedBy = new HashMap<>();
    Deque<I> queue = new ArrayDeque<>(List.of(item));
    P emptiest = null;
    while (!queue.isEmpty()) {
      I next = queue.remove();
      for (P place : requireNonNull(choices.get(next))) {
        if (reachedBy.putIfAbsent(place, next) == null) {
          queue.addAll(occupants.get(place));
          if (emptiest == null || occupants.get(place).size() < occupants.get(emptiest).size()) {
            emptiest = place;
          }
        }
      }
    }
    P place = emptiest;
    while (place != null) {
      place = move(requireNonNull(reachedBy.get(place)), place);
    }
  }
}
