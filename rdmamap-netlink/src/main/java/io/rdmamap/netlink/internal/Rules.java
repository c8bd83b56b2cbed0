package io.rdmamap.netlink.internal;

import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.RuleProvider;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.cable.CableRules;
import io.rdmamap.netlink.qos.QosRules;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/** What this module adds to {@code HealthPolicy.installed()}. */
@NullMarked
public final class Rules implements RuleProvider {
  @Override
  public List<HealthRule> rules() {
    return ImmutableList.<HealthRule>builder()
        .add(RdmaNetlink.qpErrorRule())
        .addAll(QosRules.standard())
        .addAll(CableRules.standard())
        .build();
  }

  @Override
  public RdmaHost equip(RdmaHost host) {
    return RdmaNetlink.withFallback(host);
  }
}
