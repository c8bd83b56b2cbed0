package io.rdmamap.netlink;

import com.google.common.collect.ImmutableMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * How many resources of each kind one device has, over all of its ports.
 *
 * @param device the name of the RDMA device
 * @param byKind the counts by the kernel's names: {@code pd}, {@code cq}, {@code qp}, {@code
 *     cm_id}, {@code mr}, {@code ctx}, {@code srq}, and any that a later kernel adds
 */
public record ResourceCounts(String device, ImmutableMap<String, Long> byKind) {

  static ResourceCounts ofStates(String device, List<Connection> connections) {
    Map<String, Long> counts = new LinkedHashMap<>();
    ConnectionState.known().forEach(state -> counts.put(state.name(), 0L));
    connections.forEach(connection -> counts.merge(connection.state().name(), 1L, Long::sum));
    return new ResourceCounts(device, ImmutableMap.copyOf(counts));
  }

  /** Returns one count; empty if this kernel does not count that kind. */
  public OptionalLong count(String kind) {
    Long count = byKind().get(kind);
    return count == null ? OptionalLong.empty() : OptionalLong.of(count);
  }
}
