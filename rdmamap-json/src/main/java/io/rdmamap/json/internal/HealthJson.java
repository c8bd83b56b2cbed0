package io.rdmamap.json.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.device.NaturalOrder;
import io.rdmamap.device.PortId;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A health report. */
public final class HealthJson {
  private HealthJson() {}

  static ObjectNode of(HealthReport report) {
    Set<String> devices = new TreeSet<>(NaturalOrder.INSTANCE);
    report.portIds().forEach(port -> devices.add(port.device()));
    report.findings().forEach(finding -> finding.device().ifPresent(devices::add));
    return of(report, devices);
  }

  /** Returns the report, with a verdict for each of these devices. */
  public static ObjectNode of(HealthReport report, Collection<String> devices) {
    return Json.object(
        "verdict", report.verdict(),
        "findings", findings(report, false),
        "skipped", findings(report, true),
        "devices",
            Json.array(devices, name -> Json.object("name", name, "verdict", report.verdict(name))),
        "ports", report.portIds());
  }

  static HealthReport read(Field json) {
    Verdict stated = json.get("verdict").constant(Verdict.class);
    List<Finding> findings =
        new ArrayList<>(json.get("findings").required().list(HealthJson::readFinding));
    findings.addAll(json.get("skipped").list(HealthJson::readFinding));
    List<PortId> ports = json.get("ports").list(port -> port.text(PortId::parse));
    var report = HealthReport.of(findings, ports);
    checkArgument(
        report.verdict() == stated,
        "the verdict is %s, but the findings amount to %s",
        stated,
        report.verdict());
    return report;
  }

  private static ArrayNode findings(HealthReport report, boolean skipped) {
    return Json.array(
        report.findings().stream()
            .filter(f -> (f.severity() == Severity.SKIPPED) == skipped)
            .toList(),
        HealthJson::finding);
  }

  static ObjectNode finding(Finding finding) {
    return Json.object(
        "rule", finding.rule(),
        "severity", finding.severity(),
        "device", finding.device(),
        "port", finding.port(),
        "message", finding.message(),
        "value", finding.value(),
        "limit", finding.limit(),
        "advice", finding.advice());
  }

  static Finding readFinding(Field json) {
    Finding.Builder finding =
        Finding.builder(
            json.get("rule").text(),
            json.get("severity").constant(Severity.class),
            json.get("message").text());
    json.get("device").optional(Field::text).ifPresent(finding::device);
    json.get("port").optional(port -> Json.readPortId(json)).ifPresent(finding::portId);
    json.get("value").optional(Field::text).ifPresent(finding::value);
    json.get("limit").optional(Field::text).ifPresent(finding::limit);
    json.get("advice").optional(Field::text).ifPresent(finding::advice);
    return finding.build();
  }
}
