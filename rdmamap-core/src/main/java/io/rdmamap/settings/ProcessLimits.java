package io.rdmamap.settings;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the kernel lets one process do with RDMA. Its children inherit all of it. */
@AutoValue
public abstract class ProcessLimits {
  /** The value of a limit that is not set. */
  public static final long UNLIMITED = Long.MAX_VALUE;

  ProcessLimits() {}

  /** Starts the limits of this process, with none known. */
  public static Builder builder() {
    return new AutoValue_ProcessLimits.Builder().cgroupLimits(ImmutableList.of());
  }

  /** The process. Empty for the one that read the settings, and in a capture. */
  public abstract OptionalLong pid();

  /** The bytes that it may register, which {@code ulimit -l} shows in KiB. */
  public abstract OptionalLong lockedMemory();

  /** The bytes to which it may raise {@link #lockedMemory()} by itself. */
  public abstract OptionalLong hardLockedMemory();

  /** The bytes that it has registered now. */
  public abstract OptionalLong pinnedMemory();

  /** Whether it has {@code CAP_IPC_LOCK} in the first user namespace, which lifts that limit. */
  public abstract Optional<Boolean> mayLockAnyMemory();

  /** The folder of its cgroup, or of the nearest one above that the root shows. */
  public abstract Optional<String> cgroup();

  /** The rdma limits that are set on that cgroup and on those above it, from the top down. */
  public abstract ImmutableList<CgroupLimit> cgroupLimits();

  /** Builds a {@link ProcessLimits}. A null argument means that the property is absent. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder pid(OptionalLong pid);

    public abstract Builder lockedMemory(OptionalLong bytes);

    public abstract Builder hardLockedMemory(OptionalLong bytes);

    public abstract Builder pinnedMemory(OptionalLong bytes);

    public abstract Builder mayLockAnyMemory(@Nullable Boolean capable);

    public abstract Builder cgroup(@Nullable String folder);

    public abstract Builder cgroupLimits(Iterable<CgroupLimit> limits);

    public abstract ProcessLimits build();
  }
}
