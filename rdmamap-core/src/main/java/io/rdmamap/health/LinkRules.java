package io.rdmamap.health;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.Symptom;
import io.rdmamap.device.Bond;
import io.rdmamap.device.Bond.MemberState;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.health.Words;
import io.rdmamap.internal.settings.NetdevReader;
import io.rdmamap.settings.HostSettings;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rules on links that fail while their port's state does not show it. */
final class LinkRules {
  private static final String BOND = "bond-members";
  private static final String CARRIER = "carrier-flap";
  static final String HISTORY = "link-history";

  private static final Probe<Changes> CHANGES =
      Probe.of("carriers", Changes.class, LinkRules::readCarriers);

  private record Changes(ImmutableMap<PortId, Long> byPort) {}

  private static Changes readCarriers(RdmaHost host, Inventory inventory) {
    List<RdmaPort> ports =
        inventory.ports().stream()
            .filter(port -> isEthernet(port) && host.filter().includesPort(port.id()))
            .toList();
    return new Changes(
        host.source(Supervisor.class)
            .orElse(Supervisor.NONE)
            .lookUp("carriers", () -> NetdevReader.carrierChanges(host.root(), ports)));
  }

  /** IPoIB loses its carrier for reasons that are not the link's. */
  private static boolean isEthernet(RdmaPort port) {
    return port.linkLayer().equals(LinkLayer.ETHERNET) && !port.role().isView();
  }

  private LinkRules() {}

  static List<HealthRule> all() {
    return List.of(
        Rule.of(BOND, LinkRules::bondMembers),
        Rule.of(CARRIER, LinkRules::carrierFlap).reading(CHANGES),
        Rule.onSettings(HISTORY, LinkRules::linkHistory)
            .reading(CounterSelection.showing(Symptom.LINK_DOWN)));
  }

  /** Every member of a bond has a link, and works if it should. The port above hides a loss. */
  private static List<Finding> bondMembers(Inspection inspection) {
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
      return Optional.of(Finding.builder(BOND, Severity.SKIPPED, "no state is shown for " + which));
    } else if (member.state() == MemberState.DOWN) {
      finding =
          Finding.builder(BOND, Severity.DEGRADED, "the member " + which + " is down" + cost)
              .advice("ip link set " + name + " up, and check its cable and switch port");
    } else if (member.state() == MemberState.STANDBY
        && bond.mode().equals(Optional.of("802.3ad"))) {
      finding =
          Finding.builder(
                  BOND, Severity.DEGRADED, "the member " + which + " is not aggregated" + cost)
              .advice(
                  "put its switch port in the same LACP group; cat "
                      + Words.shell("/proc/net/bonding/" + bond.netdev())
                      + " shows the partners");
    } else {
      return Optional.empty();
    }
    return Optional.of(finding.value(member.state().name()).limit(MemberState.ACTIVE.name()));
  }

  /**
   * No Ethernet link fell and came back in the interval. Few RoCE drivers count that themselves.
   */
  private static List<Finding> carrierFlap(Inspection inspection) {
    Evidence later = inspection.evidence();
    Evidence earlier = later.earlier().orElse(null);
    if (earlier == null) {
      return List.of(Finding.skipped(CARRIER, Words.NEEDS_INTERVAL));
    }
    List<Finding> findings = new ArrayList<>();
    List<PortId> without = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      // The rules on its state and on its driver's counter have said so already.
      if (!isEthernet(port)
          || !Inspection.isUp(port)
          || inspection.comesAndGoes(port.id().device())
          || inspection.wentDown(port.id())) {
        continue;
      }
      Optional<Long> before = count(earlier, port);
      Optional<Long> after = count(later, port);
      if (before.isEmpty() || after.isEmpty()) {
        without.add(port.id());
      } else if (after.get() - before.get() >= 2) {
        findings.add(flapped(port, (after.get() - before.get()) / 2));
      }
    }
    if (!without.isEmpty()) {
      findings.add(Finding.skipped(CARRIER, Words.noCounterOn(without)));
    }
    return findings;
  }

  /** A count is of the port's netdev, which may have been another one earlier. */
  private static Optional<Long> count(Evidence moment, RdmaPort port) {
    return moment
        .inventory()
        .port(port.id())
        .filter(then -> Words.netdev(then).equals(Words.netdev(port)))
        .flatMap(then -> moment.input(Changes.class))
        .map(changes -> changes.byPort().get(port.id()));
  }

  private static Finding flapped(RdmaPort port, long falls) {
    return Finding.builder(
            CARRIER,
            Severity.FAILED,
            Words.netdev(port)
                + " lost its carrier "
                + Words.count(falls, "time")
                + " in the interval")
        .portId(port.id())
        .value(Long.toString(falls))
        .limit("0")
        .advice(
            "unless its settings were changed just then, check the switch's log for this port,"
                + " and reseat or replace the cable")
        .build();
  }

  /**
   * No link has flapped, and no adapter has gone, as far as the caller's {@link LinkHistory} knows.
   */
  private static List<Finding> linkHistory(Inspection inspection, HostSettings settings) {
    Evidence evidence = inspection.evidence();
    LinkHistory history = evidence.input(LinkHistory.class).orElse(LinkHistory.empty());
    List<PortId> links = inspection.links().stream().map(RdmaPort::id).toList();
    List<Finding> findings = new ArrayList<>();
    Rule.lacks(HISTORY, LinkHistory.class, "a history of earlier checks", evidence)
        .ifPresent(findings::add);
    for (LinkHistory.Link link : history.links()) {
      if (link.lastFlap().isPresent() && links.contains(link.portId())) {
        findings.add(flapped(link));
      }
      LinkStep.emptiedPlace(link, inspection.evidence())
          .ifPresent(place -> findings.add(gone(link, place)));
    }
    return findings;
  }

  private static Finding flapped(LinkHistory.Link link) {
    return Finding.builder(
            HISTORY,
            Severity.DEGRADED,
            "the link has gone down "
                + Words.count(link.flaps(), "time")
                + " of late, last seen at "
                + link.lastFlap().orElseThrow().truncatedTo(ChronoUnit.SECONDS)
                + "; a link that has flapped is likely to again")
        .portId(link.portId())
        .value(Long.toString(link.flaps()))
        .limit("0")
        .advice("reseat or replace the cable, then clear the history (rm the state file)")
        .build();
  }

  private static Finding gone(LinkHistory.Link link, PciAddress place) {
    return Finding.builder(
            HISTORY,
            Severity.DEGRADED,
            "the port was active at an earlier check, and its adapter at " + place + " has gone")
        .portId(link.portId())
        .value("absent")
        .limit("present")
        .advice(
            "look for a PCIe or firmware error in the kernel log; if it was removed on purpose,"
                + " clear the history (rm the state file)")
        .build();
  }
}
