package io.rdmamap.netlink;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How many rdma_cm IDs one device has in each state. A wildcard listener counts on each device. */
@AutoValue
public abstract class ConnectionCounts {
  ConnectionCounts() {}

  static ConnectionCounts of(String device, List<Connection> connections) {
    Map<ConnectionState, Integer> counts = new LinkedHashMap<>();
    ConnectionState.known().forEach(state -> counts.put(state, 0));
    connections.forEach(connection -> counts.merge(connection.state(), 1, Integer::sum));
    return new AutoValue_ConnectionCounts(device, ImmutableMap.copyOf(counts));
  }

  /** The name of the RDMA device. */
  public abstract String device();

  /** Every known state, with 0 if no ID is in it, and any other state that an ID is in. */
  public abstract ImmutableMap<ConnectionState, Integer> byState();
}
