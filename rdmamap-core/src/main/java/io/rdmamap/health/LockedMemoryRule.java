package io.rdmamap.health;

import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.ProcessLimits;
import java.util.List;

/** The process may register as much memory as a job does. */
final class LockedMemoryRule extends SettingsRule {
  /** The kernel's, systemd's and Docker's defaults all lie within this. */
  private static final long TOO_LITTLE = 64L << 20;

  private static final long ENOUGH = 1L << 30;

  LockedMemoryRule() {
    super("locked-memory");
  }

  @Override
  List<Finding> check(Inspection inspection, HostSettings settings) {
    ProcessLimits process = settings.process().orElse(null);
    if (process == null || process.lockedMemory().isEmpty()) {
      return List.of(skipped("the root does not show the process's limits"));
    }
    long limit = process.lockedMemory().getAsLong();
    if (limit == ProcessLimits.UNLIMITED || inspection.ports().isEmpty()) {
      return List.of();
    } else if (process.mayLockAnyMemory().isEmpty() && !settings.problems().isEmpty()) {
      return List.of(skipped("the process's capabilities could not be read"));
    }
    boolean lifted = process.mayLockAnyMemory().orElse(false);
    Severity severity =
        lifted || limit >= ENOUGH
            ? Severity.NOTE
            : limit > TOO_LITTLE ? Severity.DEGRADED : Severity.FAILED;
    String amount = limit < 1 << 20 ? (limit >> 10) + " KiB" : (limit >> 20) + " MiB";
    String pid = process.pid().stream().mapToObj(Long::toString).findFirst().orElse("");
    return List.of(
        finding(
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
}
