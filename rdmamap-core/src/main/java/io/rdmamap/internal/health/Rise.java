package io.rdmamap.internal.health;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * How much a counter rose between two checks.
 *
 * @param counter its group's folder and its name, such as {@code counters/symbol_error}
 */
public record Rise(String counter, Instant from, Instant to, long amount) {
  /** Old rises are merged into spans of up to this part of their age, which bounds their number. */
  private static final int PARTS = 8;

  /** Returns the rises that ended within some time before now, with the old ones merged. */
  public static List<Rise> thinned(List<Rise> rises, Instant now, Duration kept) {
    List<Rise> result = new ArrayList<>();
    for (Rise rise : ImmutableList.sortedCopyOf(comparing(Rise::counter), rises)) {
      Duration age = Duration.between(rise.to(), now);
      Rise last = Iterables.getLast(result, null);
      if (last != null
          && last.counter().equals(rise.counter())
          && Duration.between(last.from(), rise.to()).compareTo(age.dividedBy(PARTS)) < 0) {
        long sum = LongMath.saturatedAdd(last.amount(), rise.amount());
        result.set(result.size() - 1, new Rise(rise.counter(), last.from(), rise.to(), sum));
      } else if (age.compareTo(kept) <= 0) {
        result.add(rise);
      }
    }
    return result;
  }
}
