package io.rdmamap.health;

import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PortUse;
import java.util.List;

/** No rail is slower than another of its class. With an expected rate, the rule on that decides. */
final class RailRateRule implements HealthRule {
  private static final String NAME = "rail-rate";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    if (inspection.rails().expectation().rate().isPresent()) {
      return List.of();
    }
    return inspection.links().stream()
        .filter(port -> inspection.use(port).isRail())
        .filter(port -> inspection.use(port).state() == PortUse.State.SLOW)
        .map(port -> slow(port, inspection.rails().usualRate(port.id()).orElseThrow()))
        .toList();
  }

  private static Finding slow(RdmaPort port, long usual) {
    String rate = Words.rate(port.rate().orElseThrow().bitsPerSecond());
    String retrain =
        port.linkLayer().equals(LinkLayer.ETHERNET)
            ? "ethtool -r " + Words.netdev(port)
            : "ibportstate -C %s -P %s -D 0 %2$s reset"
                .formatted(Words.shell(port.id().device()), port.number());
    return Finding.builder(
            NAME,
            Severity.DEGRADED,
            "the rate is %s, but %s on another rail; a job runs at the pace of its slowest rail"
                .formatted(rate, Words.rate(usual)))
        .portId(port.id())
        .value(rate)
        .limit(Words.rate(usual))
        .advice(
            "check the cable's rating and the switch port's speed, then retrain the link: "
                + retrain)
        .build();
  }
}
