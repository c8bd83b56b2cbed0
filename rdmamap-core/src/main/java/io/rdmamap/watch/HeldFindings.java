package io.rdmamap.watch;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps each reason for a verdict until it has stayed away for a quiet time. Not thread-safe. */
final class HeldFindings {
  /** What makes two looks' findings the same. */
  record Key(String rule, Optional<String> device, OptionalInt port, Severity severity) {
    static Key of(Finding finding) {
      return new Key(finding.rule(), finding.device(), finding.port(), finding.severity());
    }
  }

  private final Duration quietTime;
  private final Map<Key, Finding> findings = new LinkedHashMap<>();

  /** The first look that lacked a finding. It may have lasted until just before that look. */
  private final Map<Key, Long> awaySince = new LinkedHashMap<>();

  /** Those of the first look that have lasted since. They are the start's, and are not held. */
  private @Nullable Set<Key> fromStart;

  HeldFindings(Duration quietTime) {
    this.quietTime = quietTime;
  }

  static Set<Key> keys(HealthReport report) {
    return report.reasons().stream().map(Key::of).collect(toSet());
  }

  /** Takes note of a look's report, and returns it with the findings that are still held. */
  HealthReport add(HealthReport report, long nanos) {
    Set<Key> present = keys(report);
    fromStart = fromStart == null ? present : Sets.intersection(fromStart, present).immutableCopy();
    report.reasons().forEach(finding -> findings.put(Key.of(finding), finding));
    findings.keySet().removeAll(fromStart);
    awaySince.keySet().removeAll(present);
    List<Finding> all = new ArrayList<>(report.findings());
    for (Finding finding : List.copyOf(findings.values())) {
      Key key = Key.of(finding);
      if (!present.contains(key)) {
        long since = awaySince.computeIfAbsent(key, unused -> nanos);
        if (nanos - since < quietTime.toNanos()) {
          all.add(asPast(finding));
        } else {
          findings.remove(key);
          awaySince.remove(key);
        }
      }
    }
    return HealthReport.of(all, report.portIds());
  }

  /** Starts every finding's quiet time again at the next look. */
  void renew() {
    awaySince.clear();
  }

  private Finding asPast(Finding finding) {
    String message =
        "%s (from an earlier look; a finding counts for %s after it was last made)"
            .formatted(finding.message(), Words.time(quietTime));
    Finding.Builder past = Finding.builder(finding.rule(), finding.severity(), message);
    finding.device().ifPresent(past::device);
    finding.portId().ifPresent(past::portId);
    finding.value().ifPresent(past::value);
    finding.limit().ifPresent(past::limit);
    finding.advice().ifPresent(past::advice);
    return past.build();
  }
}
