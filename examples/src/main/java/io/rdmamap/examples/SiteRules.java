package io.rdmamap.examples;

import io.rdmamap.counter.Symptom;
import io.rdmamap.health.CounterRule;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Severity;
import java.time.Duration;
import java.util.List;

/** Two rules of a site's own, beside the standard ones. */
public final class SiteRules {
  static final HealthRule NO_LOSS =
      CounterRule.on("no-loss", Symptom.PACKET_LOSS)
          .over(10, Duration.ofMinutes(1), Severity.DEGRADED)
          .advice("check PFC on the switch");

  static final class JumboFrames implements HealthRule {
    @Override
    public String name() {
      return "jumbo-frames";
    }

    @Override
    public List<Finding> check(Inspection inspection) {
      return inspection.ports().stream()
          .filter(port -> port.derivedMtu().stream().anyMatch(mtu -> mtu < 4096))
          .map(
              port ->
                  Finding.builder(name(), Severity.FAILED, "the RDMA MTU is under 4096")
                      .portId(port.id())
                      .advice("raise the netdev's MTU to 4200 or more")
                      .build())
          .toList();
    }
  }

  private SiteRules() {}

  static HealthPolicy policy() {
    return HealthPolicy.installed().toBuilder().add(NO_LOSS).add(new JumboFrames()).build();
  }
}
