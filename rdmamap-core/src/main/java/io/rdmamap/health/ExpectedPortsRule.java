package io.rdmamap.health;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.Rails;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** The named ports exist, and so do enough sound rails: the expected number, or else one. */
final class ExpectedPortsRule implements HealthRule {
  static final String NAME = "expected-ports";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Probe<?>> probes() {
    return List.of(Inspection.CLUES);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    Expectation expected = inspection.rails().expectation();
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
    // With no ports and no expectation, nothing says that this host should have RDMA.
    boolean needsRails =
        expected.count().isPresent()
            || (expected.ports().isEmpty() && !inspection.portsInScope().isEmpty());
    if (needsRails && inspection.rails().supply() != Rails.Supply.ENOUGH) {
      findings.add(tooFew(inspection));
    }
    return findings;
  }

  private static Finding tooFew(Inspection inspection) {
    Rails rails = inspection.rails();
    int wanted = rails.expectation().count().orElse(1);
    OptionalLong rate = rails.expectation().rate();
    boolean unread = rails.supply() == Rails.Supply.UNKNOWN;
    String message =
        Words.count(rails.counted(), "sound rail")
            + (rate.isPresent() ? " at " + Words.rate(rate.getAsLong()) + " or more" : "")
            + ", expected at least "
            + wanted
            + (unread ? "; some could not be read" : "")
            + list(
                "rails that fall short",
                rails,
                use -> use.isRail() && use.state() != PortUse.State.SOUND)
            + list(
                "not counted",
                rails,
                use -> !use.isRail() && use.isUsable() && use.purpose() != PortUse.Purpose.SHARED);
    return Finding.builder(NAME, unread ? Severity.UNKNOWN : Severity.FAILED, message)
        .value(Words.count(rails.counted(), "port"))
        .limit(Words.count(wanted, "port"))
        .advice(
            "check the ports that are down or slow, and that lspci shows every adapter;"
                + " rdmamap topology says which ports are rails and why, and --expect-ports can name them")
        .build();
  }

  private static String list(String title, Rails rails, Predicate<PortUse> which) {
    List<PortId> ports = rails.uses().stream().filter(which).map(PortUse::portId).toList();
    return ports.isEmpty() ? "" : "; " + title + ": " + Words.ports(ports);
  }
}
