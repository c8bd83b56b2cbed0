package io.rdmamap.health;

import io.rdmamap.counter.CounterSelection;
import java.util.List;

/**
 * One question about a host. A rule keeps no state, and its check reads nothing: it declares the
 * counters and probes that it needs, and finds what they gave in the evidence.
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

  /**
   * Returns the severity of one of this rule's faults in a policy that does not set one. A rule may
   * lower to a note what only some sites want to act on. By default it is the fault's own.
   */
  default Severity usualSeverity(Finding fault) {
    return fault.severity();
  }

  /** Returns how to read the rule's other inputs. None, by default. */
  default List<Probe<?>> probes() {
    return List.of();
  }
}
