package io.rdmamap.internal.health;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The lines about one subject that a kernel log has, and the earlier moment's log had not. */
public record NewLines<T>(T last, int count) {
  /**
   * Returns the new lines of each subject that has any.
   *
   * @param lines how many lines an entry stands for
   */
  public static <T> List<NewLines<T>> in(
      List<T> earlier,
      List<T> later,
      Function<T, Object> subject,
      Function<T, String> text,
      ToLongFunction<T> lines) {
    ListMultimap<Object, T> before = Multimaps.index(earlier, subject::apply);
    ListMultimap<Object, T> now = Multimaps.index(later, subject::apply);
    return now.keySet().stream()
        .flatMap(key -> between(before.get(key), now.get(key), text, lines).stream())
        .toList();
  }

  private static <T> Optional<NewLines<T>> between(
      List<T> before, List<T> now, Function<T, String> text, ToLongFunction<T> lines) {
    Multiset<String> old = HashMultiset.create();
    before.forEach(
        entry -> old.add(text.apply(entry), Ints.saturatedCast(lines.applyAsLong(entry))));
    T last = null;
    long count = 0;
    for (int i = now.size() - 1; i >= 0; i--) {
      T entry = now.get(i);
      // The earlier lines that an entry counts have no text left, so any old ones may be they.
      long fresh = old.remove(text.apply(entry)) ? 0 : 1;
      fresh += Math.max(0, lines.applyAsLong(entry) - 1 - old.size());
      last = last == null && fresh > 0 ? entry : last;
      count += fresh;
    }
    int total = Ints.saturatedCast(count);
    return Optional.ofNullable(last).map(entry -> new NewLines<>(entry, total));
  }
}
