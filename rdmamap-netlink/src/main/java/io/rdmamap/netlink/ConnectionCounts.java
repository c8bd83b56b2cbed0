package io.rdmamap.netlink;

import com.google.common.collect.ImmutableMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How many rdma_cm IDs one device has in each state. A wildcard listener counts on each device.
 *
 * @param device the name of the RDMA device
 * @param byState every known state, with 0 if no ID is in it, and any other state that an ID is in
 */
public record ConnectionCounts(String device, ImmutableMap<ConnectionState, Integer> byState) {

  static ConnectionCounts of(String device, List<Connection> connections) {
    Map<ConnectionState, Integer> counts = new LinkedHashMap<>();
    ConnectionState.known().forEach(state -> counts.put(state, 0));
    connections.forEach(connection -> counts.merge(connection.state(), 1, Integer::sum));
    return new ConnectionCounts(device, ImmutableMap.copyOf(counts));
  }
}
