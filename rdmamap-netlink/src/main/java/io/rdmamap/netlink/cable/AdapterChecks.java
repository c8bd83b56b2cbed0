package io.rdmamap.netlink.cable;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cable.PcieErrors;
import io.rdmamap.cable.Cable.Reporter;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import io.rdmamap.netlink.cable.CableRule.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** The PCIe path and the firmware. Only what rises counts, since a total may be years old. */
final class AdapterChecks {
  private AdapterChecks() {}

  static void pcie(Subject subject) {
    List<PcieErrors> path = subject.cable().pcieErrors();
    List<PcieErrors> earlier = subject.earlier().map(Cable::pcieErrors).orElse(ImmutableList.of());
    if (path.isEmpty()) {
      subject.lack("pcieErrors");
    }
    for (PcieErrors now : path) {
      PcieErrors before =
          Iterables.find(earlier, each -> each.address().equals(now.address()), null);
      if (before == null) {
        subject.skip("it has no earlier counts");
      } else if (subject.isFirstToJudge(now.address())) {
        pcie(subject, before, now);
      }
    }
  }

  private static void pcie(Subject subject, PcieErrors before, PcieErrors now) {
    long fatal = rise(before.fatal(), now.fatal());
    List<String> kinds = new ArrayList<>();
    ImmutableMap.of(
            "fatal",
            fatal,
            "non-fatal",
            rise(before.nonFatal(), now.nonFatal()),
            "correctable",
            rise(before.correctable(), now.correctable()))
        .forEach(
            (kind, count) -> {
              if (count > 0) {
                kinds.add(Words.count(count, kind + " error"));
              }
            });
    if (!kinds.isEmpty()) {
      Set<String> names =
          Maps.filterEntries(
                  now.byName(),
                  each -> each.getValue() > before.byName().getOrDefault(each.getKey(), 0L))
              .keySet();
      String value = String.join(" and ", kinds);
      subject
          .report(
              fatal > 0 ? Severity.FAILED : Severity.DEGRADED,
              "%s, on the adapter's PCIe path, reported %s in the interval%s"
                  .formatted(
                      now.address(), value, names.isEmpty() ? "" : " (" + Words.some(names) + ")"))
          .value(value)
          .limit("no increase")
          .advice(
              "see lspci -vv -s "
                  + now.address()
                  + " and the kernel log; if the errors go on, reseat the card and its riser");
    }
  }

  private static long rise(OptionalLong before, OptionalLong now) {
    return before.isPresent() && now.isPresent()
        ? Math.max(0, now.getAsLong() - before.getAsLong())
        : 0;
  }

  static void reporters(Subject subject) {
    List<Reporter> earlier = subject.earlier().map(Cable::reporters).orElse(ImmutableList.of());
    if (subject.cable().reporters().isEmpty()) {
      subject.lack("reporters");
    } else if (earlier.isEmpty()) {
      subject.skip(Words.NEEDS_INTERVAL);
    }
    for (Reporter now : subject.cable().reporters()) {
      if (subject.isFirstToJudge(List.of(now.handle(), now.name()))) {
        Reporter before =
            earlier.stream()
                .filter(
                    each -> each.handle().equals(now.handle()) && each.name().equals(now.name()))
                .findAny()
                .orElse(now);
        reporter(subject, before, now);
      }
    }
  }

  private static void reporter(Subject subject, Reporter before, Reporter now) {
    boolean failed = now.errors() > before.errors() || (before.healthy() && !now.healthy());
    boolean recovered = now.recoveries() > before.recoveries();
    if (!failed && !recovered && now.healthy()) {
      return;
    }
    // mlx5's fw has no recovery, so one old report leaves it in error for good.
    boolean old = !failed && !recovered;
    boolean fatal = !now.healthy() && now.name().equals("fw_fatal");
    Severity severity = fatal ? Severity.FAILED : old ? Severity.NOTE : Severity.DEGRADED;
    String what =
        old
            ? "is in error from an earlier report"
            : now.healthy()
                ? "recovered from an error in the interval"
                : "failed in the interval, and has not recovered";
    subject
        .report(severity, "the health reporter " + now.name() + " of " + now.handle() + " " + what)
        .value(Words.count(now.errors(), "error") + ", " + now.recoveries() + " recovered")
        .limit("no increase")
        .advice(
            "see the kernel log, and devlink health dump show %s reporter %s"
                .formatted(Words.shell(now.handle()), Words.shell(now.name())));
  }
}
