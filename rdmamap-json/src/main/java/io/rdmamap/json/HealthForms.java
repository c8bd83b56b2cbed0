package io.rdmamap.json;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import io.rdmamap.device.PortId;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.health.LinkHistory.Link;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.internal.health.Rise;
import io.rdmamap.internal.name.NaturalOrder;
import io.rdmamap.watch.HealthMonitor;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Health reports, and what earlier checks saw of the links. */
final class HealthForms {
  private HealthForms() {}

  static void addTo(Forms forms) {
    forms.add(HealthReport.class, HealthForms::report, HealthForms::readReport);
    forms.write(
        Evidence.class,
        evidence ->
            Keys.of("inventory", evidence.inventory())
                .and("counters", evidence.counters())
                .and("delta", evidence.delta())
                .and("problems", evidence.problems()));
    forms.add(new Shape<>(Finding.class));
    forms.add(new Shape<>(Rise.class));
    forms.add(
        new Shape<>(Link.class)
            .portId(Link::portId)
            .custom(
                "counts",
                link -> Keys.of("counts", Maps.transformValues(link.counts(), BigInteger::valueOf)),
                json -> json.get("counts").map(Field::signed)));
    forms.add(
        LinkHistory.class,
        history -> Keys.of("bootId", history.bootId()).and("linkHistory", history.links()),
        json ->
            LinkHistory.of(
                json.get("bootId").optional(Field::text).orElse(null),
                json.get("linkHistory").required().list(Link.class)));
  }

  static Keys status(HealthMonitor.Status status) {
    return report(status.report())
        .and("ready", status.isReady())
        .and(PlacementForms.rails(status.rails()))
        .and("problems", status.evidence().problems());
  }

  private static Keys report(HealthReport report) {
    Set<String> devices = new TreeSet<>(NaturalOrder.INSTANCE);
    report.portIds().forEach(port -> devices.add(port.device()));
    report.findings().forEach(finding -> finding.device().ifPresent(devices::add));
    Predicate<Finding> skipped = finding -> finding.severity() == Severity.SKIPPED;
    return Keys.of("verdict", report.verdict())
        .and("findings", report.findings().stream().filter(skipped.negate()).toList())
        .and("skipped", report.findings().stream().filter(skipped).toList())
        .and(
            "devices",
            devices.stream()
                .map(name -> Keys.of("name", name).and("verdict", report.verdict(name)))
                .toList())
        .and("ports", report.portIds());
  }

  private static HealthReport readReport(Field json) {
    Verdict stated = json.get("verdict").as(Verdict.class);
    List<Finding> findings = new ArrayList<>(json.get("findings").required().list(Finding.class));
    findings.addAll(json.get("skipped").list(Finding.class));
    var report = HealthReport.of(findings, json.get("ports").list(PortId.class));
    checkArgument(
        report.verdict() == stated,
        "the verdict is %s, but the findings amount to %s",
        stated,
        report.verdict());
    return report;
  }
}
