package io.rdmamap.netlink.internal.nldev;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Collects a dump without its repeats. The kernel resumes each page by position, so an object that
 * is created during the dump makes it send a neighbour again.
 */
public final class Repeats<T> {
  /** The key of an entry that has no number, which is never taken for a repeat. */
  public static final long NO_KEY = -1;

  private final ToLongFunction<T> key;
  private final List<T> entries = new ArrayList<>();
  private long lastKey = NO_KEY;
  private boolean ascending = true;

  public Repeats(ToLongFunction<T> key) {
    this.key = key;
  }

  public void add(T entry) {
    long current = key.applyAsLong(entry);
    ascending &= current > lastKey;
    lastKey = current;
    entries.add(entry);
  }

  /** Returns the entries in the order of their keys, with the latest of those that share one. */
  public List<T> entries() {
    if (ascending) {
      return entries; // As the kernel sends them when nothing changes.
    }
    entries.sort(Comparator.comparingLong(key));
    List<T> unique = new ArrayList<>(entries.size());
    long previous = NO_KEY;
    for (T entry : entries) {
      long current = key.applyAsLong(entry);
      if (current != NO_KEY && current == previous) {
        unique.set(unique.size() - 1, entry);
      } else {
        unique.add(entry);
      }
      previous = current;
    }
    return unique;
  }
}
