package io.rdmamap.fabric;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.rdmamap.fabric.internal.LinkRecord;
import io.rdmamap.fabric.internal.NodeRecord;
import io.rdmamap.fabric.internal.PortRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What one subnet's administrator has said. The lists fill as its answers arrive. */
record Records(
    Subnet subnet, List<NodeRecord> nodes, List<LinkRecord> links, List<PortRecord> ports) {
  Records(Subnet subnet) {
    this(subnet, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  /**
   * Returns whether whole tables show that links were left out: a subnet is all of a piece, and an
   * active port has a cable.
   */
  boolean lacksLinks() {
    ListMultimap<Integer, LinkRecord> from = Multimaps.index(links, LinkRecord::fromLid);
    Set<Integer> joined = new HashSet<>();
    Deque<Integer> next = new ArrayDeque<>();
    List<Integer> lids = nodes.stream().filter(NodeRecord::isSound).map(NodeRecord::lid).toList();
    lids.stream().limit(1).forEach(next::add);
    while (!next.isEmpty()) {
      int lid = next.remove();
      if (joined.add(lid)) {
        from.get(lid).forEach(link -> next.add(link.toLid()));
      }
    }
    Predicate<PortRecord> isLinked =
        port -> from.get(port.lid()).stream().anyMatch(link -> link.fromPort() == port.port());
    return !joined.containsAll(lids)
        || !ports.stream().filter(port -> port.port() != 0 && port.isActive()).allMatch(isLinked);
  }
}
