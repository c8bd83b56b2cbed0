package io.rdmamap.micrometer;

import static io.rdmamap.micrometer.Metric.gauge;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.rdmamap.health.Finding;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.watch.HealthMonitor;
import io.rdmamap.watch.HealthMonitor.Status;
import java.util.List;
import java.util.Set;

/** The verdict, the findings and the rails of a monitor. It reads nothing of the host. */
final class HealthSource implements Source {
  private static final Metric VERDICT =
      gauge("rdma.health.verdict", null, "1 for the host's verdict, 0 for the others.", "verdict");
  private static final Metric READY =
      gauge(
          "rdma.health.ready",
          null,
          "1 if the host can take work: nothing fails it, and nothing is unknown.");
  private static final Metric FINDINGS =
      gauge(
          "rdma.health.findings",
          "findings",
          "What a rule has found on a device, or on the host as a whole.",
          "rule",
          "device",
          "severity");

  private final HealthMonitor monitor;

  HealthSource(HealthMonitor monitor) {
    this.monitor = monitor;
  }

  @Override
  public void read(Readout readout) {
    Status status = monitor.status();
    for (Verdict verdict : Verdict.values()) {
      readout.put(VERDICT, List.of(word(verdict)), verdict == status.verdict() ? 1 : 0);
    }
    readout.put(READY, List.of(), status.isReady() ? 1 : 0);
    Multiset<List<String>> findings = HashMultiset.create();
    for (Finding each : status.report().findings()) {
      if (each.severity() != Severity.SKIPPED) {
        // Several monitoring systems refuse an empty tag value.
        findings.add(List.of(each.rule(), each.device().orElse("host"), word(each.severity())));
      }
    }
    findings.forEachEntry((tags, count) -> readout.put(FINDINGS, tags, count));

    RailMetrics.addExpected(status.rails().expectation(), readout);
    if (status.seesHost()) {
      RailMetrics.addCounts(status.rails(), Set.of(), readout);
    } else {
      readout.markFailed();
    }
  }

  private static String word(Enum<?> value) {
    return Ascii.toLowerCase(value.name());
  }
}
