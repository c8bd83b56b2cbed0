package io.rdmamap.health;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.DeviceDelta;
import io.rdmamap.queue.CqOverrun;
import java.util.ArrayList;
import java.util.List;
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
    AdapterLogRule.doubt(NAME, evidence).ifPresent(findings::add);
    for (NewLines<CqOverrun> lines :
        NewLines.<CqOverrun>in(
            evidence,
            moment -> moment.cqOverruns().orElse(ImmutableList.of()),
            CqOverrun::device,
            CqOverrun::line,
            CqOverrun::count)) {
      Optional<String> device = lines.last().device();
      Finding.Builder finding =
          finding(
              device.isEmpty() && inspection.isNarrowed() ? Severity.NOTE : Severity.DEGRADED,
              "the kernel log has "
                  + Words.count(lines.count(), "completion queue overrun")
                  + "; the last is: "
                  + lines.last().line(),
              Integer.toString(lines.count()));
      findings.add(device.map(finding::device).orElse(finding).build());
    }
    return findings;
  }

  private static Finding.Builder finding(Severity severity, String message, String value) {
    return Finding.builder(NAME, severity, message).value(value).limit("0").advice(ADVICE);
  }
}
