package io.rdmamap.health;

import io.rdmamap.RdmaHost;
import java.util.List;

/**
 * A {@link java.util.ServiceLoader} service by which a jar adds to {@link HealthPolicy#installed}.
 */
public interface RuleProvider {
  /** Returns the rules, with their standard limits. Their probes must be harmless on any host. */
  List<HealthRule> rules();

  /** Returns a host with the sources that this jar can add to it. By default it is the same. */
  default RdmaHost equip(RdmaHost host) {
    return host;
  }
}
