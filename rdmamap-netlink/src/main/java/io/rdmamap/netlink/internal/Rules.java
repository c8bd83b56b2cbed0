package io.rdmamap.netlink.internal;

import io.rdmamap.health.HealthRule;
import io.rdmamap.health.RuleProvider;
import io.rdmamap.netlink.QpErrorRule;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/** What this module adds to {@code HealthPolicy.installed()}. */
@NullMarked
public final class Rules implements RuleProvider {
  @Override
  public List<HealthRule> rules() {
    return List.of(QpErrorRule.standard());
  }
}
