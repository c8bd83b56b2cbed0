package io.rdmamap.health;

import static io.rdmamap.health.Severity.DEGRADED;
import static io.rdmamap.health.Severity.NOTE;
import static io.rdmamap.health.Severity.UNKNOWN;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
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
import java.util.Set;

/** The rules on what one reading of a port's counters tells. */
final class ReadingRules extends Check {
  static final String PAST = "past-errors";

  /** Training a link, and each restart of its switch, leave a few on a sound cable. */
  static final ImmutableMap<Symptom, Integer> MANY =
      ImmutableMap.of(
          Symptom.LINK_DOWN, 10,
          Symptom.LINK_INTEGRITY, 10,
          Symptom.LINK_RECOVERY, 100,
          Symptom.SYMBOL_ERROR, 1_000,
          Symptom.RECEIVE_ERROR, 1_000);

  private static final Set<Reading.Reason> FAILURES =
      Set.of(Reading.Reason.READ_FAILED, Reading.Reason.MALFORMED, Reading.Reason.TIMED_OUT);

  ReadingRules(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  /** The watched counters could be read and, where an interval was measured, each port had some. */
  void noCounters() {
    if (evidence.delta().isEmpty()) {
      skip(Words.NEEDS_INTERVAL);
    }
    evidence
        .counters()
        .ifPresent(all -> inspection.ports().forEach(port -> judgeReadable(port.id(), all)));
  }

  private void judgeReadable(PortId port, CounterSnapshot snapshot) {
    boolean measured = evidence.delta().isPresent();
    List<String> failures = new ArrayList<>();
    for (CounterSet group :
        snapshot.port(port).map(PortCounters::groups).orElse(ImmutableList.of())) {
      group
          .whyEmpty()
          .filter(ReadingRules::failed)
          .ifPresent(why -> failures.add(group.group().folder() + " could not be read: " + why));
    }
    List<Counter> unreadable =
        evidence.countersOf(port).stream()
            .filter(each -> failed(each.reading()) && !inspection.watchersOf(each.info()).isEmpty())
            .toList();
    // Over an interval, each rule reports its own counters.
    if (!measured) {
      for (Counter counter : unreadable) {
        failures.add(Words.counter(counter.info()) + " could not be read: " + counter.reading());
      }
    }
    if (!failures.isEmpty()) {
      String more = failures.size() > 1 ? "; nor could " + (failures.size() - 1) + " more" : "";
      report(port, UNKNOWN, failures.get(0) + more).advice(Words.UNREAD_ADVICE);
    } else if (measured && unreadable.isEmpty()) {
      judgeAbsence(port, snapshot);
    }
  }

  private void judgeAbsence(PortId port, CounterSnapshot snapshot) {
    boolean deviceCounts =
        snapshot.device(port.device()).filter(device -> !device.hwCounters().isEmpty()).isPresent();
    List<Counter> own =
        evidence.countersOf(port).stream()
            .filter(counter -> !counter.info().group().isConnectionManager())
            .toList();
    if (deviceCounts || own.stream().anyMatch(counter -> counter.reading().isAvailable())) {
      return;
    }
    String unseen = ", so errors would go unseen";
    if (own.isEmpty()) {
      report(port, UNKNOWN, "the port shows no error counter" + unseen)
          .advice("in a container, read the host's sysfs, or take counters from netlink");
    } else {
      report(port, UNKNOWN, "the port's error counters read " + own.get(0).reading() + unseen)
          .advice("this driver does not keep them: judge the port without an interval");
    }
  }

  private static boolean failed(Reading reading) {
    return reading.reason().filter(FAILURES::contains).isPresent();
  }

  /** No counter that another rule watches is stuck at its ceiling, where it would look calm. */
  void saturatedCounter() {
    if (evidence.counters().isEmpty()) {
      skip("needs counters");
      return;
    }
    List<PortId> without = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      List<Counter> counters = evidence.countersOf(port.id());
      if (counters.stream().noneMatch(counter -> counter.reading().isAvailable())) {
        without.add(port.id());
      }
      for (Counter each : counters) {
        if (each.reading().isSaturated() && !inspection.repeatsItsParent(port.id(), each.info())) {
          judgeSaturated(port.id(), each);
        }
      }
    }
    if (!without.isEmpty()) {
      skip(Words.noCounterOn(without));
    }
  }

  private void judgeSaturated(PortId port, Counter counter) {
    List<String> blinded = inspection.watchersOf(counter.info());
    if (blinded.isEmpty()) {
      return;
    }
    String ceiling = counter.reading().value().orElseThrow().toString();
    // On a busy, sound fabric port_xmit_wait fills its 32 bits as a matter of course.
    boolean error =
        counter.info().category() != CounterInfo.Category.CONGESTION
            && !blinded.stream().allMatch(CounterRules::isEveryday);
    String message =
        "%s is stuck at its ceiling of %s, which blinds %s"
            .formatted(Words.counter(counter.info()), ceiling, String.join(" and ", blinded));
    report(port, error ? DEGRADED : NOTE, message)
        .measured(ceiling, "below " + ceiling)
        .advice("reset the port's counters (perfquery -R), and check again");
  }

  /** Notes a link with many errors since boot. A total does not say when, so it is no fault. */
  void pastErrors() {
    if (evidence.counters().isEmpty()) {
      skip("needs counters");
    }
    for (RdmaPort port : inspection.ports()) {
      String totals =
          evidence.countersOf(port.id()).stream()
              .filter(each -> isMany(each) && !inspection.repeatsItsParent(port.id(), each.info()))
              .map(each -> each.name() + " is " + each.reading().value().orElseThrow())
              .collect(joining(", "));
      if (!totals.isEmpty()) {
        report(port.id(), NOTE, "the link has had many errors since boot: " + totals)
            .advice(
                "see whether they still rise, with --interval or --state; if so, reseat or replace the cable");
      }
    }
  }

  private static boolean isMany(Counter counter) {
    Integer many = counter.info().symptom().map(MANY::get).orElse(null);
    return many != null
        && counter.reading().isAvailable()
        && counter.reading().doubleValue() >= many;
  }
}
