package io.rdmamap.internal.call;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs look-ups so that a {@link DriverCall} that hangs costs only its own value. A host with a
 * deadline has one among its sources.
 *
 * <p>A look-up may be run several times, even side by side, and only one run counts. So it must
 * keep all that it changes to itself.
 */
public interface Supervisor {
  /** For a host with no deadline: runs each look-up once, on the caller's thread. */
  Supervisor NONE =
      new Supervisor() {
        @Override
        public <T> Function<String, T> lookUpEach(Map<String, Supplier<T>> byName) {
          return name -> requireNonNull(byName.get(name)).get();
        }
      };

  /**
   * Starts look-ups side by side, and returns the way to wait for each. One that has the name of
   * the place where it hangs is lost whole.
   */
  <T> Function<String, T> lookUpEach(Map<String, Supplier<T>> byName);

  /** Runs one look-up, as a part of the one that this thread is running if there is any. */
  default <T> T lookUp(String name, Supplier<T> work) {
    return DriverCall.isWatched() ? work.get() : lookUpEach(Map.of(name, work)).apply(name);
  }
}
