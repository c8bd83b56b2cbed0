package io.rdmamap.micrometer;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells whether another thread may be in the middle of a scrape. Micrometer announces neither the
 * start nor the end of one, so a scrape is taken to last for a while after each read of a meter.
 */
final class ScrapeWatch {
  /** A scrape reads hundreds of meters in this time, and need be noted only once. */
  private static final long PRECISION_NANOS = Duration.ofMillis(50).toNanos();

  private final Map<Thread, Long> lastReads = new ConcurrentHashMap<>();
  private final long lengthNanos;

  ScrapeWatch(Duration length) {
    lengthNanos = length.toNanos();
  }

  void noteRead() {
    long now = System.nanoTime();
    Long last = lastReads.get(Thread.currentThread());
    if (last == null || now - last > PRECISION_NANOS) {
      lastReads.put(Thread.currentThread(), now);
      lastReads.values().removeIf(this::isOver);
    }
  }

  boolean isAnotherThreadScraping() {
    return lastReads.entrySet().stream()
        .anyMatch(read -> read.getKey() != Thread.currentThread() && !isOver(read.getValue()));
  }

  /** Returns whether a scrape that was under way at this {@link System#nanoTime} has ended. */
  boolean isOver(long nanos) {
    return System.nanoTime() - nanos > lengthNanos;
  }
}
