package io.rdmamap.settings;

import java.util.OptionalLong;

/**
 * One limit in a cgroup's {@code rdma.max}.
 *
 * @param cgroup the cgroup's folder, such as {@code /sys/fs/cgroup/job7}
 * @param device the RDMA device
 * @param resource {@code hca_handle} for open contexts, or {@code hca_object} for queues, regions
 *     and so on
 * @param limit the most that the cgroup's processes may hold together
 * @param used what they hold now
 */
public record CgroupLimit(
    String cgroup, String device, String resource, long limit, OptionalLong used) {}
