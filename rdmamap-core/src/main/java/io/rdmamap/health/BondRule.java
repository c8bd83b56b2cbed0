package io.rdmamap.health;

import io.rdmamap.device.Bond;
import io.rdmamap.device.Bond.MemberState;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Every member of a bond has a link, and works if it should. The port above hides a loss. */
final class BondRule implements HealthRule {
  private static final String NAME = "bond-members";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    Set<String> judged = new HashSet<>();
    for (RdmaPort port : inspection.ports()) {
      Bond bond = port.bond().orElse(null);
      if (bond != null && Inspection.isUp(port) && judged.add(bond.netdev())) {
        for (Bond.Member member : bond.members()) {
          judge(bond, member).ifPresent(finding -> findings.add(finding.portId(port.id()).build()));
        }
      }
    }
    return findings;
  }

  private static Optional<Finding.Builder> judge(Bond bond, Bond.Member member) {
    String which = member.netdev() + " of the bond " + bond.netdev();
    String name = Words.shell(member.netdev());
    String cost = bond.usesAllMembers() ? ", so its bandwidth is lost" : ", so it cannot stand in";
    Finding.Builder finding;
    if (member.state() == MemberState.UNKNOWN) {
      return Optional.of(Finding.builder(NAME, Severity.SKIPPED, "no state is shown for " + which));
    } else if (member.state() == MemberState.DOWN) {
      finding =
          Finding.builder(NAME, Severity.DEGRADED, "the member " + which + " is down" + cost)
              .advice("ip link set " + name + " up, and check its cable and switch port");
    } else if (member.state() == MemberState.STANDBY
        && bond.mode().equals(Optional.of("802.3ad"))) {
      finding =
          Finding.builder(
                  NAME, Severity.DEGRADED, "the member " + which + " is not aggregated" + cost)
              .advice(
                  "put its switch port in the same LACP group; cat "
                      + Words.shell("/proc/net/bonding/" + bond.netdev())
                      + " shows the partners");
    } else {
      return Optional.empty();
    }
    return Optional.of(finding.value(member.state().name()).limit(MemberState.ACTIVE.name()));
  }
}
