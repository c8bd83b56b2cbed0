package io.rdmamap.health;

import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.Symptom;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.settings.HostSettings;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/**
 * No link has flapped, and no adapter has gone, as far as the caller's {@link LinkHistory} knows.
 */
final class LinkHistoryRule extends SettingsRule {
  LinkHistoryRule() {
    super("link-history");
  }

  @Override
  public CounterSelection counters() {
    return CounterSelection.showing(Symptom.LINK_DOWN);
  }

  @Override
  List<Finding> check(Inspection inspection, HostSettings settings) {
    LinkHistory history = inspection.evidence().input(LinkHistory.class).orElse(null);
    if (history == null) {
      return List.of(skipped("needs a history of earlier checks"));
    }
    List<PortId> links = inspection.links().stream().map(RdmaPort::id).toList();
    List<Finding> findings = new ArrayList<>();
    for (LinkHistory.Link link : history.links()) {
      if (link.lastFlap().isPresent() && links.contains(link.portId())) {
        findings.add(flapped(link));
      }
      LinkStep.emptiedPlace(link, inspection.evidence())
          .ifPresent(place -> findings.add(gone(link, place)));
    }
    return findings;
  }

  private Finding flapped(LinkHistory.Link link) {
    return finding(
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

  private Finding gone(LinkHistory.Link link, PciAddress place) {
    return finding(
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
