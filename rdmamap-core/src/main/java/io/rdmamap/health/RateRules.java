package io.rdmamap.health;

import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.health.Words;
import io.rdmamap.placement.PortUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The rules on links that are slower than they should be. */
final class RateRules {
  private static final String LINK_RATE = "link-rate";
  private static final String RAIL_RATE = "rail-rate";

  private static final String ADVICE =
      "check the rating of the cable, and the speed and width that the switch port allows";

  private RateRules() {}

  static List<HealthRule> all() {
    return List.of(
        Rule.of(LINK_RATE, RateRules::linkRate), Rule.of(RAIL_RATE, RateRules::railRate));
  }

  /** The rails run at the expected rate, and no link has slowed down. */
  private static List<Finding> linkRate(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    OptionalLong least = inspection.rails().expectation().rate();
    if (least.isPresent()) {
      inspection.ports().stream()
          .filter(Inspection::isUp)
          .forEach(port -> judge(port, least.getAsLong(), inspection).ifPresent(findings::add));
    } else {
      findings.add(Finding.skipped(LINK_RATE, "needs an expected rate to know a slow link"));
    }
    for (InventoryChange change : inspection.changes()) {
      if (change.kind() == InventoryChange.Kind.RATE_CHANGED
          && inspection.links().contains(change.laterPort().orElseThrow())) {
        long before = liveRate(change.earlierPort());
        long now = liveRate(change.laterPort());
        if (now > 0 && now < before) {
          findings.add(
              Finding.builder(
                      LINK_RATE,
                      Severity.DEGRADED,
                      "the rate fell from " + Words.rate(before) + " to " + Words.rate(now))
                  .portId(change.portId().orElseThrow())
                  .value(Words.rate(now))
                  .limit(Words.rate(before))
                  .advice(ADVICE)
                  .build());
        }
      }
    }
    return findings;
  }

  /** A port with no link reports a made-up rate, so it counts as 0. */
  private static long liveRate(Optional<RdmaPort> port) {
    return port.filter(Inspection::isUp)
        .flatMap(RdmaPort::rate)
        .map(LinkRate::bitsPerSecond)
        .orElse(0L);
  }

  private static Optional<Finding> judge(RdmaPort port, long least, Inspection inspection) {
    // Beside eight fast rails, a ninth port for storage may be slow.
    boolean matters = inspection.use(port).isRail();
    // A slow rail does not fail the host while an unread one may make up the count.
    boolean inDoubt = inspection.rails().areInDoubt();
    Severity fault = inDoubt && !inspection.isNamed(port) ? Severity.UNKNOWN : Severity.FAILED;
    Finding.Builder finding;
    if (port.linkLayer().equals(LinkLayer.UNSPECIFIED)) {
      finding =
          Finding.builder(LINK_RATE, Severity.SKIPPED, "EFA reports one rate whatever it has");
    } else if (port.capacity().isEmpty()) {
      finding =
          Finding.builder(
              LINK_RATE,
              matters ? Severity.UNKNOWN : Severity.SKIPPED,
              "the port's rate could not be read");
    } else if (port.capacity().getAsLong() < least) {
      String capacity = Words.rate(port.capacity().getAsLong());
      String runs =
          port.bond().isPresent() ? capacity : port.rate().map(LinkRate::toString).orElse(capacity);
      finding =
          Finding.builder(
                  LINK_RATE,
                  matters ? fault : Severity.NOTE,
                  "the link runs at " + runs + ", expected " + Words.rate(least))
              .value(capacity);
    } else {
      return Optional.empty();
    }
    return Optional.of(finding.portId(port.id()).limit(Words.rate(least)).advice(ADVICE).build());
  }

  /**
   * No rail is slower than another of its class. With an expected rate, the rule on that decides.
   */
  private static List<Finding> railRate(Inspection inspection) {
    if (inspection.rails().expectation().rate().isPresent()) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      PortUse use = inspection.use(port);
      if (use.isRail() && use.state() == PortUse.State.SLOW) {
        findings.add(slow(port, inspection.rails().usualRate(port.id()).orElseThrow()));
      } else if (use.isRail()
          && port.isActive()
          && port.rate().isEmpty()
          && inspection.rails().usualRate(port.id()).isPresent()
          && inspection.evidence().inventory().lacks(port.id(), Problem.Aspect.RATE)) {
        findings.add(
            Finding.builder(RAIL_RATE, Severity.UNKNOWN, "the rail's rate could not be read")
                .portId(port.id())
                .advice(Words.UNREAD_ADVICE)
                .build());
      }
    }
    return findings;
  }

  private static Finding slow(RdmaPort port, long usual) {
    String rate = Words.rate(port.rate().orElseThrow().bitsPerSecond());
    String retrain =
        port.linkLayer().equals(LinkLayer.ETHERNET)
            ? "ethtool -r " + Words.netdev(port)
            : "ibportstate -C %s -P %s -D 0 %2$s reset"
                .formatted(Words.shell(port.id().device()), port.number());
    return Finding.builder(
            RAIL_RATE,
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
