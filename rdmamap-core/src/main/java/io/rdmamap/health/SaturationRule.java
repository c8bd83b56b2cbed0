package io.rdmamap.health;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** No counter that another rule watches is stuck at its ceiling, where it would look calm. */
final class SaturationRule implements HealthRule {
  private static final String NAME = "saturated-counter";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Optional<CounterSnapshot> snapshot = inspection.evidence().counters();
    if (snapshot.isEmpty()) {
      return List.of(Finding.skipped(NAME, "needs counters"));
    }
    List<Finding> findings = new ArrayList<>();
    List<PortId> without = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      List<Counter> counters =
          snapshot.get().port(port.id()).map(PortCounters::counters).orElse(ImmutableList.of());
      if (counters.stream().noneMatch(counter -> counter.reading().isAvailable())) {
        without.add(port.id());
      }
      for (Counter counter : counters) {
        if (counter.reading().isSaturated()
            && !inspection.repeatsItsParent(port.id(), counter.info())) {
          judge(counter, inspection)
              .ifPresent(finding -> findings.add(finding.portId(port.id()).build()));
        }
      }
    }
    if (!without.isEmpty()) {
      findings.add(Finding.skipped(NAME, Words.noCounterOn(without)));
    }
    return findings;
  }

  private static Optional<Finding.Builder> judge(Counter counter, Inspection inspection) {
    List<String> blinded = inspection.watchersOf(counter.info());
    if (blinded.isEmpty()) {
      return Optional.empty();
    }
    String ceiling = counter.reading().value().orElseThrow().toString();
    // On a busy, sound fabric port_xmit_wait fills its 32 bits as a matter of course.
    boolean error =
        counter.info().category() != CounterInfo.Category.CONGESTION
            && !blinded.stream().allMatch(CounterRules::isEveryday);
    return Optional.of(
        Finding.builder(
                NAME,
                error ? Severity.DEGRADED : Severity.NOTE,
                Words.counter(counter.info())
                    + " is stuck at its ceiling of "
                    + ceiling
                    + ", which blinds "
                    + String.join(" and ", blinded))
            .value(ceiling)
            .limit("below " + ceiling)
            .advice("reset the port's counters (perfquery -R), and check again"));
  }
}
