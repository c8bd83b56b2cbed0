package io.rdmamap.health;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Symptom;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.List;

/**
 * Notes a link that has had many errors since boot. A total does not say when, so it is no fault.
 */
final class PastErrorsRule implements HealthRule {
  private static final String NAME = "past-errors";

  /** Training a link, and each restart of its switch, leave a few on a sound cable. */
  private static final ImmutableMap<Symptom, Integer> MANY =
      ImmutableMap.of(
          Symptom.LINK_DOWN, 10,
          Symptom.LINK_INTEGRITY, 10,
          Symptom.LINK_RECOVERY, 100,
          Symptom.SYMBOL_ERROR, 1_000,
          Symptom.RECEIVE_ERROR, 1_000);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public CounterSelection counters() {
    return CounterSelection.showing(MANY.keySet().toArray(Symptom[]::new));
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    CounterSnapshot snapshot = inspection.evidence().counters().orElse(null);
    if (snapshot == null) {
      return List.of(Finding.skipped(NAME, "needs counters"));
    }
    List<Finding> findings = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      String totals =
          snapshot.port(port.id()).stream()
              .flatMap(counters -> counters.counters().stream())
              .filter(each -> isMany(each) && !inspection.repeatsItsParent(port.id(), each.info()))
              .map(each -> each.name() + " is " + each.reading().value().orElseThrow())
              .collect(joining(", "));
      if (!totals.isEmpty()) {
        findings.add(
            Finding.builder(
                    NAME, Severity.NOTE, "the link has had many errors since boot: " + totals)
                .portId(port.id())
                .advice(
                    "see whether they still rise, with --interval or --state; if so, reseat or replace the cable")
                .build());
      }
    }
    return findings;
  }

  private static boolean isMany(Counter counter) {
    Integer many = counter.info().symptom().map(MANY::get).orElse(null);
    return many != null
        && counter.reading().isAvailable()
        && counter.reading().doubleValue() >= many;
  }
}
