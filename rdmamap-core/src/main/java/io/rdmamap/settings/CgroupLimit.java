package io.rdmamap.settings;

import com.google.auto.value.AutoValue;
import java.util.OptionalLong;

/** One limit in a cgroup's {@code rdma.max}. */
@AutoValue
public abstract class CgroupLimit {
  CgroupLimit() {}

  /** Returns a limit. */
  public static CgroupLimit of(
      String cgroup, String device, String resource, long limit, OptionalLong used) {
    return new AutoValue_CgroupLimit(cgroup, device, resource, limit, used);
  }

  /** The cgroup's folder, such as {@code /sys/fs/cgroup/job7}. */
  public abstract String cgroup();

  /** The RDMA device. */
  public abstract String device();

  /** {@code hca_handle} for open contexts, or {@code hca_object} for queues, regions and so on. */
  public abstract String resource();

  /** The most that the cgroup's processes may hold together. */
  public abstract long limit();

  /** What they hold now. */
  public abstract OptionalLong used();
}
