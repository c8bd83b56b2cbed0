package io.rdmamap.health;

import com.google.common.collect.ImmutableList;

/** The core's rules and their limits. */
final class StandardRules {
  private StandardRules() {}

  static ImmutableList<HealthRule> all() {
    return ImmutableList.of(new ExpectedPortsRule());
  }
}
