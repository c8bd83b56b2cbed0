package io.rdmamap.health;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The named ports exist, and enough ports are active: one, unless the policy asks for more. */
final class ExpectedPortsRule implements HealthRule {
  static final String NAME = "expected-ports";

  /** A device whose ports cannot be listed may have any number of them. */
  private static final int UNCOUNTED = Integer.MAX_VALUE;

  @Override
  public String name() {
    return NAME;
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
    // With no ports and no expectation, nothing says that this host should have RDMA.
    if (inspection.portsInScope().isEmpty() && expected.activePorts().isEmpty()) {
      return findings;
    }
    int wanted = expected.activePorts().orElse(1);
    OptionalLong rate =
        expected.activePorts().isPresent() ? expected.bitsPerSecond() : OptionalLong.empty();
    long good = count(inspection, rate);
    if (good < wanted) {
      long unread = unread(inspection, rate);
      String atRate = rate.isPresent() ? " at " + Words.rate(rate.getAsLong()) + " or more" : "";
      findings.add(
          Finding.builder(
                  NAME,
                  good + unread >= wanted ? Severity.UNKNOWN : Severity.FAILED,
                  Words.count(good, "active port")
                      + atRate
                      + ", expected at least "
                      + wanted
                      + (unread > 0
                          ? "; " + (unread < UNCOUNTED ? unread : "some") + " could not be read"
                          : ""))
              .value(Words.count(good, "port"))
              .limit(Words.count(wanted, "port"))
              .advice("check the ports that are down or slow, and that lspci shows every adapter")
              .build());
    }
    return findings;
  }

  /** Returns the number of ports in scope that are up, at the rate if there is one. */
  static long count(Inspection inspection, OptionalLong rate) {
    return inspection.portsInScope().stream()
        .filter(Inspection::isUp)
        .filter(
            port ->
                rate.isEmpty()
                    || port.rate().filter(r -> r.bitsPerSecond() >= rate.getAsLong()).isPresent())
        .count();
  }

  /** Returns the number of ports in scope that might count, had they been readable. */
  static long unread(Inspection inspection, OptionalLong rate) {
    return inspection.evidence().inventory().lacksPorts(inspection.expected().scope())
        ? UNCOUNTED
        : inspection.portsInScope().stream().filter(port -> isUnread(port, rate)).count();
  }

  private static boolean isUnread(RdmaPort port, OptionalLong rate) {
    return port.state().equals(PortState.UNKNOWN)
        || (Inspection.isUp(port) && rate.isPresent() && port.rate().isEmpty());
  }
}
