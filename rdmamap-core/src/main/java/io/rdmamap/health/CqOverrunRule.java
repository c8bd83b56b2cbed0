package io.rdmamap.health;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.DeviceDelta;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.queue.CqOverrun;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** No completion queue has overrun, by the kernel log or by mlx4's counter. */
final class CqOverrunRule implements HealthRule {
  private static final String NAME = "cq-overrun";
  private static final String COUNTER = "num_cqovf";
  private static final String ADVICE =
      "find the application: it must poll sooner, or size its CQ for all the work that it posts";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public CounterSelection counters() {
    return CounterSelection.named(COUNTER);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Evidence evidence = inspection.evidence();
    List<Finding> findings = new ArrayList<>();
    for (DeviceDelta device :
        evidence.delta().map(CounterDelta::devices).orElse(ImmutableList.of())) {
      Change change = device.change(COUNTER);
      if (change.hasRisen()) {
        String rise = change.minimumIncrease().orElseThrow().toString();
        findings.add(
            finding(Severity.DEGRADED, COUNTER + " rose by " + rise, rise)
                .device(device.name())
                .build());
      }
    }
    if (evidence.cqOverruns().isEmpty()) {
      findings.add(Finding.skipped(NAME, "needs the kernel log"));
    }
    // Under a narrowed scope, a line that names no known device is likely about one left out.
    boolean narrowed = !inspection.expected().scope().equals(DeviceFilter.all());
    newLines(evidence)
        .forEach(
            (device, lines) -> {
              Finding.Builder finding =
                  finding(
                      device.isEmpty() && narrowed ? Severity.NOTE : Severity.DEGRADED,
                      "the kernel log has "
                          + Words.count(lines.size(), "completion queue overrun")
                          + "; the last is: "
                          + lines.get(lines.size() - 1).line(),
                      Integer.toString(lines.size()));
              findings.add(device.map(finding::device).orElse(finding).build());
            });
    return findings;
  }

  /** Returns by device the lines that the earlier moment's log, if it has one, did not hold. */
  private static Map<Optional<String>, List<CqOverrun>> newLines(Evidence evidence) {
    Multiset<String> old = HashMultiset.create();
    evidence
        .earlier()
        .flatMap(Evidence::cqOverruns)
        .ifPresent(lines -> lines.forEach(overrun -> old.add(overrun.line())));
    Map<Optional<String>, List<CqOverrun>> fresh = new LinkedHashMap<>();
    for (CqOverrun overrun : evidence.cqOverruns().orElse(ImmutableList.of())) {
      if (!old.remove(overrun.line())) {
        fresh.computeIfAbsent(overrun.device(), unused -> new ArrayList<>()).add(overrun);
      }
    }
    return fresh;
  }

  private static Finding.Builder finding(Severity severity, String message, String value) {
    return Finding.builder(NAME, severity, message).value(value).limit("0").advice(ADVICE);
  }
}
