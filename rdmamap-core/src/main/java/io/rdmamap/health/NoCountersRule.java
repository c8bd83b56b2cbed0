package io.rdmamap.health;

import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The watched counters could be read and, where an interval was measured, each port had some. */
final class NoCountersRule implements HealthRule {
  private static final String NAME = "no-counters";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    if (inspection.evidence().delta().isEmpty()) {
      findings.add(Finding.skipped(NAME, Words.NEEDS_INTERVAL));
    }
    inspection
        .evidence()
        .counters()
        .ifPresent(
            snapshot -> {
              for (RdmaPort port : inspection.ports()) {
                judge(port.id(), snapshot, inspection)
                    .ifPresent(finding -> findings.add(finding.portId(port.id()).build()));
              }
            });
    return findings;
  }

  private static Optional<Finding.Builder> judge(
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
          .filter(NoCountersRule::failed)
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
    return Optional.of(Finding.builder(NAME, Severity.UNKNOWN, message).advice(advice));
  }
}
