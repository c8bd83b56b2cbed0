package io.rdmamap.health;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSource;
import java.util.List;
import java.util.Optional;

/**
 * A {@link java.util.ServiceLoader} service by which a jar adds to {@link HealthPolicy#installed}.
 */
public interface RuleProvider {
  /** Returns the rules, with their standard limits. Their probes must be harmless on any host. */
  List<HealthRule> rules();

  /**
   * Opens a source of the counters that a container's sysfs hides, for one look at a host that has
   * no source of its own. The policy closes it. None, by default.
   */
  default Optional<CounterSource> counterFallback(RdmaHost host) {
    return Optional.empty();
  }
}
