package io.rdmamap.health;

import static io.rdmamap.health.Severity.DEGRADED;
import static io.rdmamap.health.Severity.FAILED;
import static io.rdmamap.health.Severity.NOTE;

import com.google.common.collect.Lists;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.health.Words;
import io.rdmamap.settings.CgroupLimit;
import io.rdmamap.settings.ProcessLimits;
import java.util.List;

/** The rules on the limits of the process that is to run a job. */
final class ProcessRules extends Check {
  /** The kernel's, systemd's and Docker's defaults all lie within this. */
  private static final long TOO_LITTLE = 64L << 20;

  private static final long ENOUGH = 1L << 30;

  /** A protection domain, a memory region, a completion queue and a queue pair. */
  private static final int LEAST_OBJECTS = 4;

  ProcessRules(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  /** The process may register as much memory as a job does. */
  void lockedMemory() {
    ProcessLimits process = settings.process().orElse(null);
    if (process == null || process.lockedMemory().isEmpty()) {
      skip("the root does not show the process's limits");
      return;
    }
    long limit = process.lockedMemory().getAsLong();
    if (limit == ProcessLimits.UNLIMITED || inspection.ports().isEmpty()) {
      return;
    } else if (process.mayLockAnyMemory().isEmpty() && !settings.problems().isEmpty()) {
      skip("the process's capabilities could not be read");
      return;
    }
    boolean lifted = process.mayLockAnyMemory().orElse(false);
    Severity severity = lifted || limit >= ENOUGH ? NOTE : limit > TOO_LITTLE ? DEGRADED : FAILED;
    String amount = limit < 1 << 20 ? (limit >> 10) + " KiB" : (limit >> 20) + " MiB";
    String pid = process.pid().stream().mapToObj(Long::toString).findFirst().orElse("");
    String who = pid.isEmpty() ? "this process" : "process " + pid;
    String effect =
        lifted
            ? "; CAP_IPC_LOCK lifts that for it, but not for a job that lacks it"
            : ", and registering more memory fails with ENOMEM";
    boolean hard = process.hardLockedMemory().orElse(0) != ProcessLimits.UNLIMITED;
    String advice =
        (pid.isEmpty() ? "ulimit -l unlimited" : "prlimit --pid " + pid + " --memlock=unlimited")
            + (hard ? " (as root, since the hard limit is set too)" : "")
            + "; to last, LimitMEMLOCK=infinity in the service, memlock in limits.conf,"
            + " or --ulimit memlock=-1 for a container";
    report(severity, who + " may lock " + amount + effect)
        .measured(amount, "unlimited")
        .advice(advice);
  }

  /** The process's rdma cgroups leave room for a connection on each rail. */
  void cgroup() {
    ProcessLimits process = settings.process().filter(p -> p.cgroup().isPresent()).orElse(null);
    if (process == null) {
      skip("the root does not show the process's cgroup");
      return;
    }
    List<String> named = Lists.transform(rails.expectation().ports().asList(), PortId::device);
    List<String> usable = Lists.transform(rails.usable(), PortId::device);
    List<CgroupLimit> limits =
        process.cgroupLimits().stream()
            .filter(limit -> named.contains(limit.device()) || usable.contains(limit.device()))
            .toList();
    // A pod may be kept off other pods' devices on purpose.
    List<String> full =
        limits.stream().filter(ProcessRules::isFull).map(CgroupLimit::device).toList();
    boolean noneLeft = full.containsAll(usable);
    limits.forEach(limit -> judge(limit, noneLeft || named.contains(limit.device())));
  }

  private static boolean isForHandles(CgroupLimit limit) {
    return limit.resource().equals("hca_handle");
  }

  private static boolean isFull(CgroupLimit limit) {
    return limit.limit() - limit.used().orElse(0) < (isForHandles(limit) ? 1 : LEAST_OBJECTS);
  }

  private void judge(CgroupLimit limit, boolean needed) {
    String used = limit.used().orElse(0) > 0 ? ", and holds " + limit.used().getAsLong() : "";
    String effect =
        !isFull(limit)
            ? "; a job that needs more fails"
            : isForHandles(limit)
                ? ", so the device cannot be opened"
                : ", so no connection can be made";
    String message =
        "the cgroup %s allows %s=%s%s%s"
            .formatted(limit.cgroup(), limit.resource(), limit.limit(), used, effect);
    String line = Words.shell(limit.device() + " " + limit.resource() + "=max");
    report(!isFull(limit) ? NOTE : needed ? FAILED : DEGRADED, message)
        .device(limit.device())
        .measured(limit.limit(), "max")
        .advice("echo " + line + " > " + Words.shell(limit.cgroup() + "/rdma.max"));
  }
}
