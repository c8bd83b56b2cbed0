package io.rdmamap.health;

import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The rails run at the expected rate, and no link has slowed down. */
final class LinkRateRule implements HealthRule {
  private static final String NAME = "link-rate";
  private static final String ADVICE =
      "check the rating of the cable, and the speed and width that the switch port allows";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    OptionalLong least = inspection.rails().expectation().rate();
    if (least.isPresent()) {
      inspection.ports().stream()
          .filter(Inspection::isUp)
          .forEach(port -> judge(port, least.getAsLong(), inspection).ifPresent(findings::add));
    } else {
      findings.add(Finding.skipped(NAME, "needs an expected rate to know a slow link"));
    }
    for (InventoryChange change : inspection.changes()) {
      if (change.kind() == InventoryChange.Kind.RATE_CHANGED
          && inspection.links().contains(change.laterPort().orElseThrow())) {
        long before = liveRate(change.earlierPort());
        long now = liveRate(change.laterPort());
        if (now > 0 && now < before) {
          findings.add(
              Finding.builder(
                      NAME,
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
    boolean matters = inspection.use(port).isRail() || inspection.isNamed(port);
    // A slow rail does not fail the host while an unread one may make up the count.
    Severity fault =
        inspection.rails().expectation().count().isPresent()
            ? inspection.faultOf(port)
            : Severity.FAILED;
    Finding.Builder finding;
    if (port.linkLayer().equals(LinkLayer.UNSPECIFIED)) {
      finding = Finding.builder(NAME, Severity.SKIPPED, "EFA reports one rate whatever it has");
    } else if (port.capacity().isEmpty()) {
      finding =
          Finding.builder(
              NAME,
              matters ? Severity.UNKNOWN : Severity.SKIPPED,
              "the port's rate could not be read");
    } else if (port.capacity().getAsLong() < least) {
      String capacity = Words.rate(port.capacity().getAsLong());
      String runs =
          port.bond().isPresent() ? capacity : port.rate().map(LinkRate::toString).orElse(capacity);
      finding =
          Finding.builder(
                  NAME,
                  matters ? fault : Severity.NOTE,
                  "the link runs at " + runs + ", expected " + Words.rate(least))
              .value(capacity);
    } else {
      return Optional.empty();
    }
    return Optional.of(finding.portId(port.id()).limit(Words.rate(least)).advice(ADVICE).build());
  }
}
