package io.rdmamap.queue;

import com.google.common.collect.ImmutableList;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * What was found in a log, in bounded memory: the latest lines one by one, and before them one
 * entry for each subject, which counts all its earlier lines.
 */
final class LatestLines<T> {
  private static final int MOST_LINES = 1000;

  /** More than a host has. Only addresses that belong to no device can make a log reach it. */
  private static final int MOST_SUBJECTS = 1000;

  private final Function<T, Object> subject;
  private final Function<T, Object> broadSubject;
  private final BinaryOperator<T> fold;
  private final Map<Object, T> earlier = new LinkedHashMap<>();
  private final Deque<T> latest = new ArrayDeque<>();

  /**
   * @param broadSubject takes over when there are too many subjects; it must have few values
   * @param fold returns the second entry, counting the first one's lines too
   */
  LatestLines(
      Function<T, Object> subject, Function<T, Object> broadSubject, BinaryOperator<T> fold) {
    this.subject = subject;
    this.broadSubject = broadSubject;
    this.fold = fold;
  }

  void add(T found) {
    latest.add(found);
    if (latest.size() > MOST_LINES) {
      T oldest = latest.remove();
      Object key = subject.apply(oldest);
      if (earlier.size() >= MOST_SUBJECTS && !earlier.containsKey(key)) {
        key = broadSubject.apply(oldest);
      }
      // Taking it out first keeps the entries in the order of the text.
      T before = earlier.remove(key);
      earlier.put(key, before == null ? oldest : fold.apply(before, oldest));
    }
  }

  ImmutableList<T> toList() {
    return ImmutableList.<T>builder().addAll(earlier.values()).addAll(latest).build();
  }
}
