package io.rdmamap.internal.deadline;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.List;

/**
 * One timekeeper's view of the reads that nobody waits for any more, and of the places where they
 * are stuck. Timekeepers of the same machine share these whatever their limits, so that none sends
 * another thread after them. Nothing is kept of a machine once its reads have returned.
 */
final class StuckReads {
  private record Place(Object machine, String name) {}

  /** When each read began, by {@link System#nanoTime}. Its monitor guards it. */
  private static final ListMultimap<Place, Long> BEGAN = ArrayListMultimap.create();

  private final Object machine;
  private final long limit;

  StuckReads(Object machine, long limit) {
    this.machine = machine;
    this.limit = limit;
  }

  /** Notes a read that has just missed the limit, and returns what to run when it comes back. */
  Runnable add(String name) {
    Place place = new Place(machine, name);
    Long began = System.nanoTime() - limit;
    synchronized (BEGAN) {
      BEGAN.put(place, began);
    }
    return () -> {
      synchronized (BEGAN) {
        BEGAN.remove(place, began);
        BEGAN.notifyAll();
      }
    };
  }

  /** Returns whether a read has been stuck there for the whole of this timekeeper's limit. */
  boolean contains(String name) {
    return waited(name) >= limit;
  }

  /**
   * Waits out a read that missed only somebody's shorter limit, since its device may be sound.
   * Returns whether the place is free.
   */
  boolean awaitFree(String name) {
    synchronized (BEGAN) {
      long waited;
      while ((waited = waited(name)) >= 0 && waited < limit) {
        try {
          NANOSECONDS.timedWait(BEGAN, limit - waited);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          break;
        }
      }
      return waited < 0;
    }
  }

  /** Returns for how long the oldest read has been stuck there, or -1 if none is. */
  private long waited(String name) {
    synchronized (BEGAN) {
      long longest = -1;
      for (long began : BEGAN.isEmpty() ? List.<Long>of() : BEGAN.get(new Place(machine, name))) {
        longest = Math.max(longest, System.nanoTime() - began);
      }
      return longest;
    }
  }
}
