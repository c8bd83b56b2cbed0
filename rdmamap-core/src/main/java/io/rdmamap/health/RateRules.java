package io.rdmamap.health;

import static io.rdmamap.health.Severity.DEGRADED;
import static io.rdmamap.health.Severity.FAILED;
import static io.rdmamap.health.Severity.NOTE;
import static io.rdmamap.health.Severity.SKIPPED;
import static io.rdmamap.health.Severity.UNKNOWN;

import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.health.Words;
import io.rdmamap.placement.PortUse;
import java.util.Optional;
import java.util.OptionalLong;

/** The rules on links that are slower than they should be. */
final class RateRules extends Check {
  private static final String ADVICE =
      "check the rating of the cable, and the speed and width that the switch port allows";

  RateRules(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  /** The rails run at the expected rate, and no link has slowed down. */
  void linkRate() {
    OptionalLong least = rails.expectation().rate();
    if (least.isPresent()) {
      inspection.ports().stream()
          .filter(Inspection::isUp)
          .forEach(port -> judge(port, least.getAsLong()));
    } else {
      skip("needs an expected rate to know a slow link");
    }
    for (InventoryChange change : inspection.changes()) {
      if (change.kind() == InventoryChange.Kind.RATE_CHANGED
          && inspection.links().contains(change.laterPort().orElseThrow())) {
        long before = liveRate(change.earlierPort());
        long now = liveRate(change.laterPort());
        if (now > 0 && now < before) {
          String message = "the rate fell from " + Words.rate(before) + " to " + Words.rate(now);
          report(change.portId().orElseThrow(), DEGRADED, message)
              .measured(Words.rate(now), Words.rate(before))
              .advice(ADVICE);
        }
      }
    }
  }

  /** A port with no link reports a made-up rate, so it counts as 0. */
  private static long liveRate(Optional<RdmaPort> port) {
    return port.filter(Inspection::isUp)
        .flatMap(RdmaPort::rate)
        .map(LinkRate::bitsPerSecond)
        .orElse(0L);
  }

  private void judge(RdmaPort port, long least) {
    // Beside eight fast rails, a ninth port for storage may be slow.
    boolean matters = inspection.use(port).isRail();
    // A slow rail does not fail the host while an unread one may make up the count.
    Severity fault = rails.areInDoubt() && !inspection.isNamed(port) ? UNKNOWN : FAILED;
    Finding.Builder finding;
    if (port.linkLayer().equals(LinkLayer.UNSPECIFIED)) {
      finding = report(SKIPPED, "EFA reports one rate whatever it has");
    } else if (port.capacity().isEmpty()) {
      finding = report(matters ? UNKNOWN : SKIPPED, "the port's rate could not be read");
    } else if (port.capacity().getAsLong() < least) {
      String capacity = Words.rate(port.capacity().getAsLong());
      String runs =
          port.bond().isPresent() ? capacity : port.rate().map(LinkRate::toString).orElse(capacity);
      String message = "the link runs at " + runs + ", expected " + Words.rate(least);
      finding = report(matters ? fault : NOTE, message).value(capacity);
    } else {
      return;
    }
    finding.portId(port.id()).limit(Words.rate(least)).advice(ADVICE);
  }

  /** No rail is slower than another of its class, unless an expected rate decides instead. */
  void railRate() {
    if (rails.expectation().rate().isPresent()) {
      return;
    }
    for (RdmaPort port : inspection.ports()) {
      PortUse use = inspection.use(port);
      if (use.isRail() && use.state() == PortUse.State.SLOW) {
        reportSlow(port, Words.rate(rails.usualRate(port.id()).orElseThrow()));
      } else if (use.isRail()
          && port.isActive()
          && port.rate().isEmpty()
          && rails.usualRate(port.id()).isPresent()
          && evidence.inventory().lacks(port.id(), Problem.Aspect.RATE)) {
        report(port.id(), UNKNOWN, "the rail's rate could not be read").advice(Words.UNREAD_ADVICE);
      }
    }
  }

  private void reportSlow(RdmaPort port, String usual) {
    String rate = Words.rate(port.rate().orElseThrow().bitsPerSecond());
    String retrain =
        port.linkLayer().equals(LinkLayer.ETHERNET)
            ? "ethtool -r " + Words.netdev(port)
            : "ibportstate -C %s -P %s -D 0 %2$s reset"
                .formatted(Words.shell(port.id().device()), port.number());
    String message =
        "the rate is %s, but %s on another rail; a job runs at the pace of its slowest rail"
            .formatted(rate, usual);
    report(port.id(), DEGRADED, message)
        .measured(rate, usual)
        .advice(
            "check the cable's rating and the switch port's speed, then retrain the link: "
                + retrain);
  }
}
