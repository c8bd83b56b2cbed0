package io.rdmamap.health;

import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.Symptom;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.settings.HostSettings;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** No link has flapped within the time that the caller's {@link LinkHistory} remembers. */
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
    return history.links().stream()
        .filter(link -> link.lastFlap().isPresent() && links.contains(link.portId()))
        .map(
            link ->
                finding(
                        Severity.DEGRADED,
                        "the link has gone down "
                            + Words.count(link.flaps(), "time")
                            + " of late, last seen at "
                            + link.lastFlap().orElseThrow().truncatedTo(ChronoUnit.SECONDS)
                            + "; a link that has flapped is likely to again")
                    .portId(link.portId())
                    .value(Long.toString(link.flaps()))
                    .limit("0")
                    .advice(
                        "reseat or replace the cable, then clear the history (rm the state file)")
                    .build())
        .toList();
  }
}
