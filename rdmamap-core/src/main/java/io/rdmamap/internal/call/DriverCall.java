package io.rdmamap.internal.call;

import java.io.IOException;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * A call that may block in a driver, and can then be neither interrupted nor killed.
 *
 * @param <T> the type of its answer
 */
public interface DriverCall<T> {
  T run() throws IOException;

  /** One run of a read under a deadline. */
  interface Watch {
    ThreadLocal<@Nullable Watch> CURRENT = new ThreadLocal<>();

    /** Returns whether the read can be run again, and so can go round a call that hangs. */
    boolean isRepeatable();

    /** Returns whether this run's outcome will not be used. */
    boolean isDropped();

    <T> T make(String place, DriverCall<T> call) throws IOException;
  }

  /** Returns whether this thread's calls are watched one by one. */
  static boolean isWatched() {
    Watch watch = Watch.CURRENT.get();
    return watch != null && watch.isRepeatable();
  }

  /**
   * Makes a call.
   *
   * @param place names what is asked; all calls to one place are taken to hang together
   * @throws StuckException if the place is known not to answer
   */
  static <T> T make(String place, DriverCall<T> call) throws IOException {
    Watch watch = Watch.CURRENT.get();
    return watch != null && watch.isRepeatable() ? watch.make(place, call) : call.run();
  }

  /** Returns a view of what this thread has found, which is empty once its run is dropped. */
  static <T> Iterable<T> unlessDropped(Iterable<T> found) {
    Watch watch = Watch.CURRENT.get();
    return () ->
        watch != null && watch.isDropped() ? Collections.emptyIterator() : found.iterator();
  }
}
