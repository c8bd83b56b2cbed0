package io.rdmamap.netlink.internal;

import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.RuleProvider;
import io.rdmamap.netlink.QpErrorRule;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.qos.QosRules;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.NullMarked;

/** What this module adds to {@code HealthPolicy.installed()}. */
@NullMarked
public final class Rules implements RuleProvider {
  @Override
  public List<HealthRule> rules() {
    return ImmutableList.<HealthRule>builder()
        .add(QpErrorRule.standard())
        .addAll(QosRules.standard())
        .build();
  }

  @Override
  public Optional<CounterSource> counterFallback(RdmaHost host) {
    return Optional.of(RdmaNetlink.open(host).asFallback());
  }
}
