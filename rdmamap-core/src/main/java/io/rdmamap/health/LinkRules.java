package io.rdmamap.health;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.RdmaHost;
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
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rules on links that fail while their port's state does not show it. */
final class LinkRules extends Check {
  static final String HISTORY = "link-history";
  static final Probe<?> CHANGES = Probe.of("carriers", Changes.class, LinkRules::readCarriers);

  private record Changes(ImmutableMap<PortId, Long> byPort) {}

  LinkRules(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  private static Changes readCarriers(RdmaHost host, Inventory inventory) {
    List<RdmaPort> ports =
        inventory.ports().stream()
            .filter(port -> isEthernet(port) && host.filter().includesPort(port.id()))
            .toList();
    Supervisor supervisor = host.source(Supervisor.class).orElse(Supervisor.NONE);
    return new Changes(
        supervisor.lookUp("carriers", () -> NetdevReader.carrierChanges(host.root(), ports)));
  }

  /** IPoIB loses its carrier for reasons that are not the link's. */
  private static boolean isEthernet(RdmaPort port) {
    return port.linkLayer().equals(LinkLayer.ETHERNET) && !port.role().isView();
  }

  /** Every member of a bond has a link, and works if it should. The port above hides a loss. */
  void bondMembers() {
    Set<String> judged = new HashSet<>();
    for (RdmaPort port : inspection.ports()) {
      Bond bond = port.bond().orElse(null);
      if (bond != null && Inspection.isUp(port) && judged.add(bond.netdev())) {
        bond.members().forEach(member -> judge(port, bond, member));
      }
    }
  }

  private void judge(RdmaPort above, Bond bond, Bond.Member member) {
    PortId port = above.id();
    String which = member.netdev() + " of the bond " + bond.netdev();
    String cost = bond.usesAllMembers() ? ", so its bandwidth is lost" : ", so it cannot stand in";
    MemberState state = member.state();
    if (state == MemberState.UNKNOWN) {
      report(port, Severity.SKIPPED, "no state is shown for " + which);
    } else if (state == MemberState.DOWN) {
      String name = Words.shell(member.netdev());
      String reason =
          cablesOf(above).stream()
              .filter(cable -> cable.netdev().equals(Optional.of(member.netdev())))
              .flatMap(cable -> reasonOf(cable).stream())
              .collect(joining());
      report(port, Severity.DEGRADED, "the member " + which + " is down" + cost + reason)
          .measured(state, MemberState.ACTIVE)
          .advice("ip link set " + name + " up, and check its cable and switch port");
    } else if (state == MemberState.STANDBY && bond.mode().equals(Optional.of("802.3ad"))) {
      String file = Words.shell("/proc/net/bonding/" + bond.netdev());
      report(port, Severity.DEGRADED, "the member " + which + " is not aggregated" + cost)
          .measured(state, MemberState.ACTIVE)
          .advice(
              "put its switch port in the same LACP group; cat " + file + " shows the partners");
    }
  }

  /** No Ethernet link fell and came back in the interval. Few RoCE drivers count that. */
  void carrierFlap() {
    if (evidence.earlier().isEmpty()) {
      skip(Words.NEEDS_INTERVAL);
      return;
    }
    List<PortId> without = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      // The rules on its state and on its driver's counter have said so already.
      if (!isEthernet(port)
          || !Inspection.isUp(port)
          || inspection.comesAndGoes(port.id().device())
          || inspection.wentDown(port.id())) {
        continue;
      }
      Optional<Long> before = count(evidence.earlier().get(), port);
      Optional<Long> after = count(evidence, port);
      if (before.isEmpty() || after.isEmpty()) {
        without.add(port.id());
      } else if (after.get() - before.get() >= 2) {
        long falls = (after.get() - before.get()) / 2;
        String lost = Words.netdev(port) + " lost its carrier " + Words.count(falls, "time");
        report(port.id(), Severity.FAILED, lost + " in the interval")
            .measured(falls, 0)
            .advice(
                "unless its settings were changed just then, check the switch's log for this port,"
                    + " and reseat or replace the cable");
      }
    }
    if (!without.isEmpty()) {
      skip(Words.noCounterOn(without));
    }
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

  /** No link has flapped, and no adapter has gone, as far as the caller's history knows. */
  void linkHistory() {
    reportLack(LinkHistory.class, "a history of earlier checks");
    List<PortId> links = inspection.links().stream().map(RdmaPort::id).toList();
    for (var link : evidence.input(LinkHistory.class).orElse(LinkHistory.empty()).links()) {
      if (link.lastFlap().isPresent() && links.contains(link.portId())) {
        Instant last = link.lastFlap().get().truncatedTo(ChronoUnit.SECONDS);
        String message =
            "the link has gone down %s of late, last seen at %s; a link that has flapped is likely to again"
                .formatted(Words.count(link.flaps(), "time"), last);
        report(link.portId(), Severity.DEGRADED, message)
            .measured(link.flaps(), 0)
            .advice(
                "reseat or replace the cable, then clear the history (rm the state file, or restart the monitor)");
      }
      LinkStep.emptiedPlace(link, evidence).ifPresent(place -> reportGone(link.portId(), place));
    }
  }

  private void reportGone(PortId port, PciAddress place) {
    String message =
        "the port was active at an earlier check, and its adapter at " + place + " has gone";
    report(port, Severity.DEGRADED, message)
        .measured("absent", "present")
        .advice(
            "look for a PCIe or firmware error in the kernel log; if it was removed on purpose,"
                + " clear the history (rm the state file, or restart the monitor)");
  }
}
