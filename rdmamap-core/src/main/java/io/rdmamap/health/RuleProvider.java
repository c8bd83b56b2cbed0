package io.rdmamap.health;

import java.util.List;

/**
 * A {@link java.util.ServiceLoader} service by which a jar adds to {@link HealthPolicy#installed}.
 */
public interface RuleProvider {
  /** Returns the rules, with their standard limits. Their probes must be harmless on any host. */
  List<HealthRule> rules();
}
