package io.rdmamap.settings;

import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the kernel lets one process do with RDMA. Its children inherit all of it.
 *
 * @param pid the process. Empty for the one that read the settings, and in a capture.
 * @param lockedMemory the bytes that it may register, which {@code ulimit -l} shows in KiB
 * @param hardLockedMemory the bytes to which it may raise {@link #lockedMemory()} by itself
 * @param pinnedMemory the bytes that it has registered now
 * @param mayLockAnyMemory whether it has {@code CAP_IPC_LOCK} in the first user namespace, which
 *     lifts that limit
 * @param cgroup the folder of its cgroup, or of the nearest one above that the root shows
 * @param cgroupLimits the rdma limits that are set on that cgroup and on those above it, from the
 *     top down
 */
public record ProcessLimits(
    OptionalLong pid,
    OptionalLong lockedMemory,
    OptionalLong hardLockedMemory,
    OptionalLong pinnedMemory,
    Optional<Boolean> mayLockAnyMemory,
    Optional<String> cgroup,
    ImmutableList<CgroupLimit> cgroupLimits) {
  /** The value of a limit that is not set. */
  public static final long UNLIMITED = Long.MAX_VALUE;

  /** The limits of a process of which nothing could be read. */
  public static final ProcessLimits UNKNOWN =
      new ProcessLimits(
          OptionalLong.empty(),
          OptionalLong.empty(),
          OptionalLong.empty(),
          OptionalLong.empty(),
          Optional.empty(),
          Optional.empty(),
          ImmutableList.of());
}
