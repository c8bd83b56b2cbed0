package io.rdmamap.health;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.health.Words;
import io.rdmamap.placement.Expectation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Applies a policy's rules to evidence, and adds findings for what no rule could see. */
record Judging(
    ImmutableMap<String, HealthRule> rules,
    DeviceFilter scope,
    Expectation expected,
    ImmutableMap<String, Severity> severities,
    ImmutableSet<String> required) {
  HealthReport judge(Evidence evidence) {
    Inspection inspection = new Inspection(evidence, scope, expected, rules.values().asList());
    List<Finding> findings = new ArrayList<>();
    for (HealthRule rule : rules.values()) {
      try {
        check(rule, inspection).stream()
            .filter(this::isInScope)
            .forEach(finding -> findings.add(adjust(rule, finding)));
      } catch (RuntimeException e) {
        findings.add(
            Finding.builder(rule.name(), Severity.UNKNOWN, "the rule failed: " + e).build());
      }
    }
    for (Problem problem : evidence.inventory().problems()) {
      unreadDevice(problem).filter(this::isInScope).ifPresent(findings::add);
    }
    if (inspection.portsInScope().isEmpty()) {
      boolean hidden = !evidence.inventory().ports().isEmpty();
      String message = hidden ? "no port is in scope: " + scope : "there is no RDMA port to judge";
      String advice =
          "check the device filter, the root, and that the adapter's RDMA driver is loaded";
      findings.add(noData(message).advice(advice).build());
    } else if (inspection.ports().isEmpty() && !rules.containsKey(PortRules.EXPECTED)) {
      findings.add(noData("no port is in use").build());
    }
    return HealthReport.of(findings, Lists.transform(inspection.ports(), RdmaPort::id));
  }

  /** A rule knows that it lacks an input, and only the evidence knows why. */
  private static List<Finding> check(HealthRule rule, Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    for (Probe<?> probe : rule.probes()) {
      Problem why = inspection.evidence().failure(probe.type()).orElse(null);
      if (why != null) {
        boolean lasting =
            why.kind() == Problem.Kind.UNSUPPORTED || why.kind() == Problem.Kind.DENIED;
        Severity severity = lasting ? Severity.SKIPPED : Severity.UNKNOWN;
        String message = "cannot read the " + probe.name() + ": " + why.message();
        findings.add(Finding.builder(rule.name(), severity, message).build());
      }
    }
    boolean explained = !findings.isEmpty();
    rule.check(inspection).stream()
        .filter(
            each -> !explained || each.severity() != Severity.SKIPPED || each.device().isPresent())
        .forEach(findings::add);
    return findings;
  }

  /** A device or port that could not be read at all is missing from what the rules see. */
  private Optional<Finding> unreadDevice(Problem problem) {
    String device = problem.device().orElse(null);
    if (device == null
        || !problem.affects(device, Problem.Aspect.PORTS)
        || (problem.isHang() && rules.containsKey(DeviceRules.HUNG))) {
      return Optional.empty();
    }
    Finding.Builder finding = noData("not judged: " + problem).device(device);
    problem.portId().ifPresent(finding::portId);
    return Optional.of(finding.advice(Words.UNREAD_ADVICE).build());
  }

  private static Finding.Builder noData(String message) {
    return Finding.builder("no-data", Severity.UNKNOWN, message);
  }

  private boolean isInScope(Finding finding) {
    return finding
        .portId()
        .map(scope::includesPort)
        .orElseGet(() -> finding.device().map(scope::includesDevice).orElse(true));
  }

  private Finding adjust(HealthRule rule, Finding finding) {
    Severity severity = finding.severity();
    if (severity.isFault()) {
      severity = severities.getOrDefault(rule.name(), rule.usualSeverity(finding));
    } else if (severity == Severity.SKIPPED && required.contains(rule.name())) {
      severity = Severity.UNKNOWN;
    }
    return finding.toBuilder().severity(severity).build();
  }
}
