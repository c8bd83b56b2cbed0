package io.rdmamap.health;

import io.rdmamap.device.PortId;
import io.rdmamap.internal.health.Words;
import io.rdmamap.settings.CgroupLimit;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.ProcessLimits;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The rules on the limits of the process that is to run a job. */
final class ProcessRules {
  private static final String MEMORY = "locked-memory";
  private static final String CGROUP = "rdma-cgroup";

  /** The kernel's, systemd's and Docker's defaults all lie within this. */
  private static final long TOO_LITTLE = 64L << 20;

  private static final long ENOUGH = 1L << 30;

  /** A protection domain, a memory region, a completion queue and a queue pair. */
  private static final int LEAST_OBJECTS = 4;

  private ProcessRules() {}

  static List<HealthRule> all() {
    return List.of(
        Rule.onSettings(MEMORY, ProcessRules::lockedMemory),
        Rule.onSettings(CGROUP, ProcessRules::cgroup));
  }

  /** The process may register as much memory as a job does. */
  private static List<Finding> lockedMemory(Inspection inspection, HostSettings settings) {
    ProcessLimits process = settings.process().orElse(null);
    if (process == null || process.lockedMemory().isEmpty()) {
      return List.of(Finding.skipped(MEMORY, "the root does not show the process's limits"));
    }
    long limit = process.lockedMemory().getAsLong();
    if (limit == ProcessLimits.UNLIMITED || inspection.ports().isEmpty()) {
      return List.of();
    } else if (process.mayLockAnyMemory().isEmpty() && !settings.problems().isEmpty()) {
      return List.of(Finding.skipped(MEMORY, "the process's capabilities could not be read"));
    }
    boolean lifted = process.mayLockAnyMemory().orElse(false);
    Severity severity =
        lifted || limit >= ENOUGH
            ? Severity.NOTE
            : limit > TOO_LITTLE ? Severity.DEGRADED : Severity.FAILED;
    String amount = limit < 1 << 20 ? (limit >> 10) + " KiB" : (limit >> 20) + " MiB";
    String pid = process.pid().stream().mapToObj(Long::toString).findFirst().orElse("");
    return List.of(
        Finding.builder(
                MEMORY,
                severity,
                (pid.isEmpty() ? "this process" : "process " + pid)
                    + " may lock "
                    + amount
                    + (lifted
                        ? "; CAP_IPC_LOCK lifts that for it, but not for a job that lacks it"
                        : ", and registering more memory fails with ENOMEM"))
            .value(amount)
            .limit("unlimited")
            .advice(
                (pid.isEmpty()
                        ? "ulimit -l unlimited"
                        : "prlimit --pid " + pid + " --memlock=unlimited")
                    + (process.hardLockedMemory().orElse(0) == ProcessLimits.UNLIMITED
                        ? ""
                        : " (as root, since the hard limit is set too)")
                    + "; to last, LimitMEMLOCK=infinity in the service, memlock in limits.conf,"
                    + " or --ulimit memlock=-1 for a container")
            .build());
  }

  /** The process's rdma cgroups leave room for a connection on each rail. */
  private static List<Finding> cgroup(Inspection inspection, HostSettings settings) {
    ProcessLimits process = settings.process().filter(p -> p.cgroup().isPresent()).orElse(null);
    if (process == null) {
      return List.of(Finding.skipped(CGROUP, "the root does not show the process's cgroup"));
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
            .filter(ProcessRules::isFull)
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

  private static Finding judge(CgroupLimit limit, boolean needed) {
    String used = limit.used().orElse(0) > 0 ? ", and holds " + limit.used().getAsLong() : "";
    String effect =
        !isFull(limit)
            ? "; a job that needs more fails"
            : isForHandles(limit)
                ? ", so the device cannot be opened"
                : ", so no connection can be made";
    return Finding.builder(
            CGROUP,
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
