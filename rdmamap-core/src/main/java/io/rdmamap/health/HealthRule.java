package io.rdmamap.health;

import io.rdmamap.counter.CounterSelection;
import java.util.List;

/**
 * One question about a host. A rule reads nothing and keeps no state: inputs that the core does not
 * have reach it through {@link Evidence#with}.
 */
public interface HealthRule {
  /** Returns a stable name such as {@code pause-storm}, which its findings carry. */
  String name();

  /**
   * Returns nothing if all is well, and {@link Finding#skipped} if the inputs are missing. The
   * policy drops findings about devices and ports outside its scope.
   */
  List<Finding> check(Inspection inspection);

  /** Returns the counters that the rule needs, so that no others are read. None, by default. */
  default CounterSelection counters() {
    return CounterSelection.named();
  }
}
