package io.rdmamap.fabric;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.fabric.internal.LinkRecord;
import io.rdmamap.fabric.internal.NodeRecord;
import io.rdmamap.fabric.internal.PortRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Merges the subnets' records, which go by LID, into nodes and links, which go by GUID. */
final class Assembly {
  private static final List<PortState> STATES =
      List.of(PortState.UNKNOWN, PortState.DOWN, PortState.INIT, PortState.ARMED, PortState.ACTIVE);
  private static final Comparator<FabricLink.End> ADAPTERS_FIRST =
      Comparator.<FabricLink.End, Boolean>comparing(end -> end.node().isSwitch())
          .thenComparing(FabricLink.End::id);

  private record Address(PortId via, int lid, int port) {}

  private final List<Records> subnets;
  private final Consumer<Problem> problems;
  private final SortedMap<Guid, FabricNode> nodes = new TreeMap<>();
  private final Map<Address, NodeRecord> owners = new HashMap<>();
  private final Map<Address, PortRecord> details = new HashMap<>();

  Assembly(List<Records> subnets, Consumer<Problem> problems) {
    this.subnets = subnets;
    this.problems = problems;
    Map<Guid, NodeRecord> firsts = new HashMap<>();
    Table<Guid, Integer, FabricPort> ports = TreeBasedTable.create();
    for (Records records : subnets) {
      PortId via = records.subnet().via();
      for (NodeRecord record : records.nodes()) {
        if (!record.isSound()) {
          report(Problem.Kind.MALFORMED, via, "records of ports that cannot exist were left out");
          continue;
        }
        NodeRecord first = firsts.computeIfAbsent(record.nodeGuid(), guid -> record);
        FabricPort port = new FabricPort(record.port(), record.portGuid(), record.lid(), via);
        FabricPort other = ports.get(record.nodeGuid(), record.port());
        NodeRecord owner = owners.get(new Address(via, record.lid(), 0));
        if (first.type() != record.type()
            || first.portCount() != record.portCount()
            || (other != null && other.lid() != record.lid())
            || (owner != null && !owner.portGuid().equals(record.portGuid()))) {
          report(
              Problem.Kind.MALFORMED,
              via,
              "LID " + record.lid() + " or GUID " + record.nodeGuid() + " is used twice");
        } else {
          ports.row(record.nodeGuid()).putIfAbsent(record.port(), port);
          owners.put(new Address(via, record.lid(), 0), record);
        }
      }
      records.ports().forEach(port -> details.put(new Address(via, port.lid(), port.port()), port));
    }
    ports
        .rowMap()
        .forEach(
            (guid, its) ->
                nodes.put(
                    guid,
                    FabricNode.create(
                        requireNonNull(firsts.get(guid)), ImmutableList.copyOf(its.values()))));
  }

  SortedMap<Guid, FabricNode> nodes() {
    return nodes;
  }

  /** Returns each cable once, though it has a record for each direction. */
  List<FabricLink> links() {
    List<FabricLink> links = new ArrayList<>();
    Set<NodePort> taken = new HashSet<>();
    for (Records records : subnets) {
      PortId via = records.subnet().via();
      for (LinkRecord record : records.links()) {
        FabricLink link = link(via, record);
        if (link == null) {
          report(
              Problem.Kind.VANISHED,
              via,
              "links to unlisted nodes were left out: the subnet is changing, or a partition hides"
                  + " them");
        } else if (!taken.contains(link.b().key()) && taken.add(link.a().key())) {
          taken.add(link.b().key());
          links.add(ADAPTERS_FIRST.compare(link.a(), link.b()) <= 0 ? link : link.reversed());
        }
      }
    }
    for (Records records : subnets) {
      if (records.subnet().seesAll() && records.lacksLinks()) {
        report(
            Problem.Kind.VANISHED,
            records.subnet().via(),
            "the view is partial: some ports are up but have no listed link. The subnet is"
                + " changing, or partitions hide links, such as that of a port that is a full member of none");
      }
    }
    links.sort(Comparator.comparing(link -> link.a().key()));
    return links;
  }

  /** Returns the link of the adapter's port that has a LID. */
  Optional<FabricLink> linkFrom(Records records, int lid) {
    return records.links().stream()
        .filter(record -> record.fromLid() == lid)
        .findFirst()
        .map(record -> link(records.subnet().via(), record));
  }

  private @Nullable FabricLink link(PortId via, LinkRecord record) {
    FabricLink.End a = end(via, record.fromLid(), record.fromPort());
    FabricLink.End b = end(via, record.toLid(), record.toPort());
    if (a == null || b == null) {
      return null;
    }
    PortRecord near = detailsOf(a, via, record.fromLid());
    PortRecord far = detailsOf(b, via, record.toLid());
    if (near == null || far == null) {
      return new FabricLink(a, b, PortState.UNKNOWN, Optional.empty(), Optional.empty());
    }
    int state = Math.min(near.state(), far.state());
    PortState known = state < STATES.size() ? STATES.get(state) : PortState.UNKNOWN;
    return new FabricLink(a, b, known, near.rate(), near.bestRateWith(far));
  }

  private @Nullable PortRecord detailsOf(FabricLink.End end, PortId via, int lid) {
    PortRecord own = details.get(new Address(via, lid, end.port()));
    PortRecord masks = end.node().isSwitch() ? details.get(new Address(via, lid, 0)) : own;
    return own == null || masks == null ? own : own.under(masks);
  }

  private FabricLink.@Nullable End end(PortId via, int lid, int port) {
    NodeRecord owner = owners.get(new Address(via, lid, 0));
    if (owner == null
        || !(owner.isSwitch() ? port >= 1 && port <= owner.portCount() : port == owner.port())) {
      return null;
    }
    return new FabricLink.End(requireNonNull(nodes.get(owner.nodeGuid())), port);
  }

  private void report(Problem.Kind kind, PortId via, String message) {
    problems.accept(Subnet.problem(kind, via, message));
  }
}
