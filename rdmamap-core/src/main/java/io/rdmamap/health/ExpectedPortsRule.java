package io.rdmamap.health;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The named ports exist, and so do enough sound rails or, if no number is expected, an active link.
 */
final class ExpectedPortsRule implements HealthRule {
  static final String NAME = "expected-ports";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Probe<?>> probes() {
    return List.of(SettingsRule.SETTINGS);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    Expectations expected = inspection.expected();
    for (PortId id : expected.ports()) {
      Inventory inventory = inspection.evidence().inventory();
      if (inventory.port(id).isEmpty() && inventory.lacks(id, Problem.Aspect.PORTS)) {
        findings.add(
            Finding.builder(NAME, Severity.UNKNOWN, "the port is expected, but could not be read")
                .portId(id)
                .advice(Words.UNREAD_ADVICE)
                .build());
      } else if (inventory.port(id).isEmpty()) {
        findings.add(
            Finding.builder(NAME, Severity.FAILED, "the port is expected, but does not exist")
                .portId(id)
                .value("absent")
                .limit("ACTIVE")
                .advice("check the name, that lspci shows the adapter, and the kernel log")
                .build());
      }
    }
    if (expected.activePorts().isPresent()) {
      judgeCount(inspection, expected.activePorts().getAsInt()).ifPresent(findings::add);
    } else if (!inspection.portsInScope().isEmpty()) {
      // With no ports and no expectation, nothing says that this host should have RDMA.
      judgeAny(inspection).ifPresent(findings::add);
    }
    return findings;
  }

  private static Optional<Finding> judgeAny(Inspection inspection) {
    List<RdmaPort> links = inspection.links();
    if (links.stream().anyMatch(Inspection::isUp)) {
      return Optional.empty();
    }
    boolean unread =
        inspection.evidence().inventory().lacksPorts(inspection.expected().scope())
            || links.stream().anyMatch(port -> port.state().equals(PortState.UNKNOWN));
    return Optional.of(tooFew(0, 1, unread, "", ""));
  }

  private static Optional<Finding> judgeCount(Inspection inspection, int wanted) {
    PortCount count = new PortCount(inspection, wanted);
    if (count.isEnough()) {
      return Optional.empty();
    }
    OptionalLong rate = inspection.expected().bitsPerSecond();
    List<PortId> faulty = count.faultyRails();
    List<PortId> passedOver =
        inspection.portsInScope().stream()
            .filter(port -> Inspection.isUp(port) && !count.isCandidate(port.id()))
            .map(RdmaPort::id)
            .toList();
    return Optional.of(
        tooFew(
            count.good(),
            wanted,
            count.mayBeEnough(),
            rate.isPresent() ? " at " + Words.rate(rate.getAsLong()) + " or more" : "",
            count
                    .whyRailsSeemMissing()
                    .filter(why -> !inspection.isNarrowed() && !count.mayBeEnough())
                    .map(why -> "; a rail seems to be missing, as " + why)
                    .orElse("")
                + (faulty.isEmpty() ? "" : "; rails that fall short: " + Words.ports(faulty))
                + (passedOver.isEmpty() ? "" : "; not counted: " + Words.ports(passedOver))));
  }

  private static Finding tooFew(long good, int wanted, boolean unread, String rate, String which) {
    return Finding.builder(
            NAME,
            unread ? Severity.UNKNOWN : Severity.FAILED,
            Words.count(good, "active port")
                + rate
                + ", expected at least "
                + wanted
                + (unread ? "; some could not be read" : "")
                + which)
        .value(Words.count(good, "port"))
        .limit(Words.count(wanted, "port"))
        .advice(
            "check the ports that are down or slow, and that lspci shows every adapter;"
                + " rdmamap topology says which ports are rails, and why")
        .build();
  }
}
