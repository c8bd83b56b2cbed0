package io.rdmamap.health;

import io.rdmamap.device.PortId;
import io.rdmamap.settings.CgroupLimit;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.ProcessLimits;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The process's rdma cgroups leave room for a connection on each rail. */
final class CgroupRule extends SettingsRule {
  /** A protection domain, a memory region, a completion queue and a queue pair. */
  private static final int LEAST_OBJECTS = 4;

  CgroupRule() {
    super("rdma-cgroup");
  }

  @Override
  List<Finding> check(Inspection inspection, HostSettings settings) {
    ProcessLimits process = settings.process().filter(p -> p.cgroup().isPresent()).orElse(null);
    if (process == null) {
      return List.of(skipped("the root does not show the process's cgroup"));
    }
    Set<String> named = devices(inspection.rails().expectation().ports().asList());
    Set<String> rails = devices(inspection.rails().usable());
    List<CgroupLimit> limits =
        process.cgroupLimits().stream()
            .filter(limit -> named.contains(limit.device()) || rails.contains(limit.device()))
            .toList();
    // A pod may be kept off other pods' devices on purpose.
    boolean noneLeft =
        limits.stream()
            .filter(CgroupRule::isFull)
            .map(CgroupLimit::device)
            .toList()
            .containsAll(rails);
    return limits.stream()
        .map(limit -> judge(limit, noneLeft || named.contains(limit.device())))
        .toList();
  }

  private static Set<String> devices(List<PortId> ports) {
    return ports.stream().map(PortId::device).collect(Collectors.toSet());
  }

  private static boolean isForHandles(CgroupLimit limit) {
    return limit.resource().equals("hca_handle");
  }

  private static boolean isFull(CgroupLimit limit) {
    return limit.limit() - limit.used().orElse(0) < (isForHandles(limit) ? 1 : LEAST_OBJECTS);
  }

  private Finding judge(CgroupLimit limit, boolean needed) {
    String used = limit.used().orElse(0) > 0 ? ", and holds " + limit.used().getAsLong() : "";
    String effect =
        !isFull(limit)
            ? "; a job that needs more fails"
            : isForHandles(limit)
                ? ", so the device cannot be opened"
                : ", so no connection can be made";
    return finding(
            !isFull(limit) ? Severity.NOTE : needed ? Severity.FAILED : Severity.DEGRADED,
            "the cgroup %s allows %s=%s%s%s"
                .formatted(limit.cgroup(), limit.resource(), limit.limit(), used, effect))
        .device(limit.device())
        .value(Long.toString(limit.limit()))
        .limit("max")
        .advice(
            "echo %s > %s"
                .formatted(
                    Words.shell(limit.device() + " " + limit.resource() + "=max"),
                    Words.shell(limit.cgroup() + "/rdma.max")))
        .build();
  }
}
