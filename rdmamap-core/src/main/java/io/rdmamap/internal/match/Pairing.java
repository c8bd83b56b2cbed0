package io.rdmamap.internal.match;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Pairs later items with earlier ones, by the first key that just one unpaired item a side has. */
public final class Pairing<T> {
  private final List<T> earlier;
  private final IdentityHashMap<T, T> past = new IdentityHashMap<>();
  private final Set<T> taken = Sets.newIdentityHashSet();

  /**
   * Makes the pairs.
   *
   * @param keys the strongest first; one that is empty for an item does not apply to it
   * @param disagree says that two items are not the same, whatever key they share
   */
  public Pairing(
      List<T> earlier,
      List<T> later,
      List<Function<T, Optional<?>>> keys,
      BiPredicate<T, T> disagree) {
    this.earlier = earlier;
    for (int i = 0; i < keys.size() && past.size() < later.size(); i++) {
      Function<T, Optional<?>> key = keys.get(i);
      ImmutableListMultimap<Optional<?>, T> before = Multimaps.index(unpaired(), key::apply);
      ImmutableListMultimap<Optional<?>, T> after =
          Multimaps.index(later.stream().filter(t -> !past.containsKey(t)).toList(), key::apply);
      for (Optional<?> value : after.keySet()) {
        if (value.isPresent() && after.get(value).size() == 1 && before.get(value).size() == 1) {
          T then = before.get(value).get(0);
          T now = after.get(value).get(0);
          if (!disagree.test(then, now)) {
            past.put(now, then);
            taken.add(then);
          }
        }
      }
    }
  }

  /** Returns what a later item was; null if it is new. */
  public @Nullable T earlierSelf(T item) {
    return past.get(item);
  }

  /** Returns the earlier items that have gone, in their order. */
  public List<T> unpaired() {
    return earlier.stream().filter(item -> !taken.contains(item)).toList();
  }
}
