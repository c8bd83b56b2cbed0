package io.rdmamap.netlink;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.OptionalLong;

/** How many resources of each kind one device has, over all of its ports. */
@AutoValue
public abstract class ResourceCounts {
  ResourceCounts() {}

  static ResourceCounts of(String device, Map<String, Long> counts) {
    return new AutoValue_ResourceCounts(device, ImmutableMap.copyOf(counts));
  }

  /** The name of the RDMA device. */
  public abstract String device();

  /**
   * The counts by the kernel's names: {@code pd}, {@code cq}, {@code qp}, {@code cm_id}, {@code
   * mr}, {@code ctx}, {@code srq}, and any that a later kernel adds.
   */
  public abstract ImmutableMap<String, Long> byKind();

  /** Returns one count; empty if this kernel does not count that kind. */
  public final OptionalLong count(String kind) {
    Long count = byKind().get(kind);
    return count == null ? OptionalLong.empty() : OptionalLong.of(count);
  }
}
