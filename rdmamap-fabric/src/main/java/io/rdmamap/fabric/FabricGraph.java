package io.rdmamap.fabric;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.Graphviz;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The nodes and cables of every subnet that a host reaches. Immutable and thread-safe. */
public final class FabricGraph {
  private final ImmutableMap<Guid, FabricNode> nodes;
  private final ImmutableList<FabricLink> links;
  private final ImmutableList<Problem> problems;
  private final Map<NodePort, FabricLink> byEnd;
  private final Supplier<Tiers> tiers = Suppliers.memoize(() -> new Tiers(this));

  FabricGraph(Map<Guid, FabricNode> nodes, List<FabricLink> links, Collection<Problem> problems) {
    this.nodes = ImmutableMap.copyOf(nodes);
    this.links = ImmutableList.copyOf(links);
    this.problems = ImmutableList.copyOf(problems);
    this.byEnd = new HashMap<>();
    for (FabricLink link : links) {
      byEnd.put(link.a().key(), link);
      byEnd.put(link.b().key(), link);
    }
  }

  private FabricGraph(FabricGraph same, Collection<Problem> problems) {
    this.nodes = same.nodes;
    this.links = same.links;
    this.problems = ImmutableList.copyOf(problems);
    this.byEnd = same.byEnd;
  }

  FabricGraph withProblems(Collection<Problem> all) {
    return new FabricGraph(this, all);
  }

  /** Returns the nodes, by GUID. */
  public ImmutableList<FabricNode> nodes() {
    return nodes.values().asList();
  }

  /** Returns the node with this node GUID. */
  public Optional<FabricNode> node(Guid guid) {
    return Optional.ofNullable(nodes.get(guid));
  }

  /** Returns each cable once, in the order of the ends {@code a}. */
  public ImmutableList<FabricLink> links() {
    return links;
  }

  /** Returns the cable in a port, turned so that its {@code a} is that port. */
  public Optional<FabricLink> linkAt(PortId port) {
    return linkAt(NodePort.of(port));
  }

  Optional<FabricLink> linkAt(NodePort port) {
    return Optional.ofNullable(byEnd.get(port))
        .map(link -> link.a().key().equals(port) ? link : link.reversed());
  }

  /** Returns what could not be asked. If there is any, nodes, links or rates may be missing. */
  public ImmutableList<Problem> problems() {
    return problems;
  }

  /** Returns the links that run below what both their ends can do. */
  public ImmutableList<FabricLink> slowLinks() {
    return links.stream().filter(FabricLink::isSlow).collect(toImmutableList());
  }

  /**
   * Returns the rails that are cabled unlike those of a host's neighbours. Most hosts on a switch
   * have each of their rails on the same switches; a host that follows no such majority is held
   * against the one that it is most like. Rails are known by the adapters' descriptions, such as
   * {@code gpu5 mlx5_0}, so a host whose adapters share one description, or have the factory's, is
   * not judged. No rail is called missing on a subnet that has a {@linkplain #problems problem}.
   */
  public ImmutableList<OddRail> oddRails() {
    return RailPatterns.oddRails(this);
  }

  /** Returns the {@linkplain FabricNode#hostName hosts} that are cabled to a switch. */
  public ImmutableSortedSet<String> hosts() {
    return tiers().hosts();
  }

  /**
   * Returns the switches above a host, tier by tier: its leaves, then the switches above those, and
   * so on. A switch's tier is its distance from the nearest host.
   *
   * @throws IllegalArgumentException if it is not one of {@link #hosts()}
   */
  public ImmutableList<ImmutableList<FabricNode>> tiersAbove(String host) {
    return tiers().above(host);
  }

  /**
   * Returns the cabled ports as devices named by node GUID, so that a health policy can judge the
   * fabric's counters: {@code Evidence.of(graph.inventory(), counters)}.
   */
  public Inventory inventory() {
    return RemoteDevices.inventory(
        links.stream().flatMap(link -> List.of(link, link.reversed()).stream()).toList(), problems);
  }

  /** Returns a drawing in Graphviz's DOT language, in which slow cables are red. */
  public String toDot() {
    Graphviz drawing = new Graphviz();
    for (FabricNode node : nodes()) {
      String guid = node.nodeGuid().toString();
      drawing.node(guid, node.isSwitch() ? "box" : "ellipse", node.description(), guid);
    }
    for (FabricLink link : links()) {
      // dot puts an edge's first node higher.
      boolean turn =
          !link.a().node().isSwitch()
              || tiers().children(link.b().node()).contains(link.a().node());
      FabricLink down = turn ? link.reversed() : link;
      String ports = " [taillabel=" + down.a().port() + ", headlabel=" + down.b().port();
      String rate = Graphviz.quote(link.rate().map(Object::toString).orElse(""));
      drawing.edge(
          down.a().node().nodeGuid().toString(),
          down.b().node().nodeGuid().toString(),
          ports + (link.isSlow() ? ", color=red, label=" : ", tooltip=") + rate + "]");
    }
    return drawing.finish("fabric");
  }

  /** Draws a host's PCI tree for Graphviz, from the NUMA nodes down to its GPUs and its devices. */
  public static String hostToDot(Inventory inventory, Collection<PciFunction> gpus) {
    return Graphviz.ofHost(inventory, gpus);
  }

  /**
   * Returns the {@code topology.conf} of Slurm's {@code topology/tree} plugin. A switch has the
   * name in its description if that is plain and its own, and else one made from its GUID. An
   * adapter that names no {@linkplain FabricNode#hostName host} is left out, with a comment. Where
   * no switch is above all the hosts of a subnet, one is made up, or Slurm would place no job
   * across them.
   *
   * @throws RdmaException if the graph has problems, or no host: Slurm would schedule by what is
   *     left
   */
  public String toSlurmTopology() {
    return SlurmTopology.of(this);
  }

  Tiers tiers() {
    return tiers.get();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FabricGraph that
        && nodes.equals(that.nodes)
        && links.equals(that.links)
        && problems.equals(that.problems);
  }

  @Override
  public int hashCode() {
    return Objects.hash(nodes, links, problems);
  }

  @Override
  public String toString() {
    return "FabricGraph{nodes=" + nodes.size() + ", links=" + links.size() + "}";
  }
}
