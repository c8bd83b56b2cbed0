package io.rdmamap.netlink;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An rdma_cm ID as its program sees it: a wildcard listener once, not once on each device.
 *
 * @param connection the ID; of a wildcard listener, the copy on the first device
 * @param devices the devices that it covers: one, unless it is a wildcard listener
 */
public record MergedConnection(Connection connection, ImmutableList<String> devices) {

  /** Puts each wildcard listener's copies together, where the first stood. Takes linear time. */
  public static ImmutableList<MergedConnection> merge(Iterable<Connection> connections) {
    record Listener(Optional<CmAddress> source, PortSpace space, Owner owner) {}
    record OnDevice(Listener listener, String device) {}
    // One owner can listen on one address in several network namespaces: those stay apart.
    record Nth(Listener listener, int occurrence) {}

    List<List<Connection>> groups = new ArrayList<>();
    Map<Nth, List<Connection>> listeners = new HashMap<>();
    Multiset<OnDevice> seen = HashMultiset.create();
    for (Connection connection : connections) {
      if (!connection.isWildcardListener()) {
        groups.add(List.of(connection));
        continue;
      }
      var listener = new Listener(connection.source(), connection.portSpace(), connection.owner());
      var nth = new Nth(listener, seen.add(new OnDevice(listener, connection.device()), 1));
      List<Connection> copies = listeners.computeIfAbsent(nth, unused -> new ArrayList<>());
      if (copies.isEmpty()) {
        groups.add(copies);
      }
      copies.add(connection);
    }
    return groups.stream().map(MergedConnection::of).collect(toImmutableList());
  }

  private static MergedConnection of(List<Connection> copies) {
    return new MergedConnection(
        copies.get(0), copies.stream().map(Connection::device).collect(toImmutableList()));
  }
}
