package io.rdmamap.ethtool.internal;

import io.rdmamap.ethtool.PauseStormRule;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.RuleProvider;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/** What this module adds to {@code HealthPolicy.installed()}. */
@NullMarked
public final class Rules implements RuleProvider {
  @Override
  public List<HealthRule> rules() {
    return List.of(PauseStormRule.standard());
  }
}
