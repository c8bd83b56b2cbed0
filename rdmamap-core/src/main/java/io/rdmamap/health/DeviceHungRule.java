package io.rdmamap.health;

import io.rdmamap.device.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every device answered within the host's deadline. Without a deadline, a look waits instead. */
final class DeviceHungRule implements HealthRule {
  static final String NAME = "device-hung";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Map<String, Problem> now = hung(inspection.evidence());
    Map<String, Problem> before =
        inspection.evidence().earlier().map(DeviceHungRule::hung).orElse(Map.of());
    List<Finding> findings = new ArrayList<>();
    now.forEach(
        (device, problem) ->
            findings.add(finding(device, Severity.FAILED, "does not answer", problem)));
    before.forEach(
        (device, problem) -> {
          if (!now.containsKey(device)) {
            findings.add(finding(device, Severity.DEGRADED, "was silent at first", problem));
          }
        });
    return findings;
  }

  private static Finding finding(String device, Severity severity, String what, Problem problem) {
    return Finding.builder(NAME, severity, "the device " + what + ": " + problem.message())
        .device(device)
        .value("timed out")
        .advice(
            "look for firmware command timeouts in the kernel log; the adapter may need a reset")
        .build();
  }

  /** Returns the first problem of each device that missed the deadline. */
  static Map<String, Problem> hung(Evidence evidence) {
    Map<String, Problem> hung = new LinkedHashMap<>();
    for (Problem problem : evidence.problems()) {
      if (problem.isHang()) {
        problem.device().ifPresent(device -> hung.putIfAbsent(device, problem));
      }
    }
    return hung;
  }
}
