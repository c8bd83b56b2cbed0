package io.rdmamap.cli.internal.health;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Severity;
import io.rdmamap.placement.Rails;
import java.util.List;

/** Shows a health report. */
final class DoctorOutput {
  private DoctorOutput() {}

  static ObjectNode json(
      HealthReport report, Rails rails, Evidence evidence, List<Problem> problems) {
    List<Object> devices =
        Json.array(
            evidence.inventory().devices(),
            each -> Json.object("name", each.name(), "verdict", report.verdict(each.name())));
    return Json.tree(report)
        .putPOJO("devices", devices)
        .putPOJO("rails", rails.all())
        .putPOJO("usableRails", rails.usable())
        .put("intervalSeconds", evidence.delta().map(d -> Units.seconds(d.elapsed())).orElse(null))
        .putPOJO("problems", problems);
  }

  private static List<Finding> findings(HealthReport report, boolean skipped) {
    return report.findings().stream()
        .filter(f -> (f.severity() == Severity.SKIPPED) == skipped)
        .toList();
  }

  /** The first line stands alone, since Slurm and Kubernetes keep little more. */
  static void text(HealthReport report, boolean verbose, boolean measured, Output output) {
    List<Finding> reasons = report.reasons();
    int ports = report.portIds().size();
    String summary =
        reasons.isEmpty()
            ? ports + (ports == 1 ? " port" : " ports") + " in use"
            : headline(reasons.get(0))
                + (reasons.size() > 1 ? " (and " + (reasons.size() - 1) + " more)" : "");
    output.line(
        report.verdict() + ": " + summary,
        reasons.isEmpty() ? Output.Style.GOOD : style(reasons.get(0)));
    List<Finding> shown = verbose ? report.findings() : findings(report, false);
    if (!shown.isEmpty()) {
      output.line("");
    }
    for (Finding finding : shown) {
      output.line(
          Strings.padEnd(finding.severity().name(), 10, ' ')
              + finding.rule()
              + ": "
              + describe(finding),
          style(finding));
      finding.advice().ifPresent(advice -> output.line("          next: " + advice));
    }
    long skipped = findings(report, true).stream().map(Finding::rule).distinct().count();
    if (!verbose && skipped > 0 && ports > 0) {
      output.line("");
      output.line(
          "Rules that lacked inputs: "
              + skipped
              + ". --verbose says which"
              + (measured ? "." : "; those on rates need --interval."));
    }
  }

  private static String headline(Finding finding) {
    return (finding.device().isEmpty() ? finding.rule() + ": " : "") + describe(finding);
  }

  private static String describe(Finding finding) {
    return finding
            .portId()
            .map(PortId::toString)
            .or(finding::device)
            .map(place -> place + ": ")
            .orElse("")
        + finding.message();
  }

  private static Output.Style style(Finding finding) {
    return switch (finding.severity()) {
      case FAILED -> Output.Style.BAD;
      case DEGRADED, UNKNOWN -> Output.Style.WARNING;
      case NOTE, SKIPPED -> Output.Style.PLAIN;
    };
  }
}
