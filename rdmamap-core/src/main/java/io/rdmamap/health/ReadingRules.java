package io.rdmamap.health;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Symptom;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.health.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rules on what one reading of a port's counters tells. */
final class ReadingRules {
  private static final String NONE = "no-counters";
  private static final String SATURATED = "saturated-counter";
  static final String PAST = "past-errors";

  /** Training a link, and each restart of its switch, leave a few on a sound cable. */
  private static final ImmutableMap<Symptom, Integer> MANY =
      ImmutableMap.of(
          Symptom.LINK_DOWN, 10,
          Symptom.LINK_INTEGRITY, 10,
          Symptom.LINK_RECOVERY, 100,
          Symptom.SYMBOL_ERROR, 1_000,
          Symptom.RECEIVE_ERROR, 1_000);

  private ReadingRules() {}

  static List<HealthRule> all() {
    return List.of(
        Rule.of(NONE, ReadingRules::noCounters),
        Rule.of(SATURATED, ReadingRules::saturatedCounter),
        Rule.of(PAST, ReadingRules::pastErrors)
            .reading(CounterSelection.showing(MANY.keySet().toArray(Symptom[]::new))));
  }

  /** The watched counters could be read and, where an interval was measured, each port had some. */
  private static List<Finding> noCounters(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    if (inspection.evidence().delta().isEmpty()) {
      findings.add(Finding.skipped(NONE, Words.NEEDS_INTERVAL));
    }
    inspection
        .evidence()
        .counters()
        .ifPresent(
            snapshot -> {
              for (RdmaPort port : inspection.ports()) {
                judgeReadable(port.id(), snapshot, inspection)
                    .ifPresent(finding -> findings.add(finding.portId(port.id()).build()));
              }
            });
    return findings;
  }

  private static Optional<Finding.Builder> judgeReadable(
      PortId port, CounterSnapshot snapshot, Inspection inspection) {
    boolean measured = inspection.evidence().delta().isPresent();
    List<CounterSet> groups =
        snapshot.port(port).<List<CounterSet>>map(PortCounters::groups).orElse(List.of());
    List<Counter> counters =
        snapshot.port(port).<List<Counter>>map(PortCounters::counters).orElse(List.of());

    List<String> failures = new ArrayList<>();
    for (CounterSet group : groups) {
      group
          .whyEmpty()
          .filter(ReadingRules::failed)
          .ifPresent(why -> failures.add(group.group().folder() + " could not be read: " + why));
    }
    List<Counter> unreadable =
        counters.stream()
            .filter(
                counter ->
                    failed(counter.reading()) && !inspection.watchersOf(counter.info()).isEmpty())
            .toList();
    // Over an interval, each rule reports its own counters.
    if (!measured) {
      unreadable.forEach(
          counter ->
              failures.add(
                  Words.counter(counter.info()) + " could not be read: " + counter.reading()));
    }
    if (!failures.isEmpty()) {
      String more = failures.size() > 1 ? "; nor could " + (failures.size() - 1) + " more" : "";
      return unknown(failures.get(0) + more, Words.UNREAD_ADVICE);
    }

    return measured && unreadable.isEmpty()
        ? judgeAbsence(port, counters, snapshot)
        : Optional.empty();
  }

  private static Optional<Finding.Builder> judgeAbsence(
      PortId port, List<Counter> counters, CounterSnapshot snapshot) {
    boolean deviceCounts =
        snapshot.device(port.device()).filter(device -> !device.hwCounters().isEmpty()).isPresent();
    List<Counter> own =
        counters.stream().filter(counter -> !counter.info().group().isConnectionManager()).toList();
    if (deviceCounts || own.stream().anyMatch(counter -> counter.reading().isAvailable())) {
      return Optional.empty();
    }
    return own.isEmpty()
        ? unknown(
            "the port shows no error counter, so errors would go unseen",
            "in a container, read the host's sysfs, or take counters from netlink")
        : unknown(
            "the port's error counters read "
                + own.get(0).reading()
                + ", so errors would go unseen",
            "this driver does not keep them: judge the port without an interval");
  }

  private static boolean failed(Reading reading) {
    return reading
        .reason()
        .filter(
            reason ->
                reason == Reading.Reason.READ_FAILED
                    || reason == Reading.Reason.MALFORMED
                    || reason == Reading.Reason.TIMED_OUT)
        .isPresent();
  }

  private static Optional<Finding.Builder> unknown(String message, String advice) {
    return Optional.of(Finding.builder(NONE, Severity.UNKNOWN, message).advice(advice));
  }

  /** No counter that another rule watches is stuck at its ceiling, where it would look calm. */
  private static List<Finding> saturatedCounter(Inspection inspection) {
    Optional<CounterSnapshot> snapshot = inspection.evidence().counters();
    if (snapshot.isEmpty()) {
      return List.of(Finding.skipped(SATURATED, "needs counters"));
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
          judgeSaturated(counter, inspection)
              .ifPresent(finding -> findings.add(finding.portId(port.id()).build()));
        }
      }
    }
    if (!without.isEmpty()) {
      findings.add(Finding.skipped(SATURATED, Words.noCounterOn(without)));
    }
    return findings;
  }

  private static Optional<Finding.Builder> judgeSaturated(Counter counter, Inspection inspection) {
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
                SATURATED,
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

  /**
   * Notes a link that has had many errors since boot. A total does not say when, so it is no fault.
   */
  private static List<Finding> pastErrors(Inspection inspection) {
    CounterSnapshot snapshot = inspection.evidence().counters().orElse(null);
    if (snapshot == null) {
      return List.of(Finding.skipped(PAST, "needs counters"));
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
                    PAST, Severity.NOTE, "the link has had many errors since boot: " + totals)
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
