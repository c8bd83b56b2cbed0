package io.rdmamap.fabric;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.device.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One reading of the error counters of every port of a fabric, and what has changed since the sweep
 * before. {@code port_xmit_wait} counts congestion, and is not among them. It keeps no earlier
 * sweep alive, so a monitor may chain them for ever. Immutable and thread-safe.
 */
public final class Sweep {
  /** What the next sweep starts from. Its graph has only the problems of the records themselves. */
  record Memory(
      List<Records> subnets, FabricGraph graph, Map<NodePort, ErrorReading> readings, long nanos) {}

  private final FabricGraph graph;
  private final FabricGraph before;
  private final Memory memory;
  private final ImmutableList<PortErrors> errors;
  private final ImmutableList<Problem> problems;

  Sweep(
      FabricGraph graph,
      FabricGraph before,
      Memory memory,
      List<PortErrors> errors,
      List<Problem> problems) {
    this.graph = graph;
    this.before = before;
    this.memory = memory;
    this.errors = ImmutableList.copyOf(errors);
    this.problems = ImmutableList.copyOf(problems);
  }

  /** Returns the nodes and links, without rates. A subnet that did not answer stays as it was. */
  public FabricGraph graph() {
    return graph;
  }

  /** Returns the ports that have counted any error, however long ago. */
  public ImmutableList<PortErrors> errors() {
    return errors.stream().filter(Sweep::hasAny).collect(toImmutableList());
  }

  private static boolean hasAny(PortErrors port) {
    return port.counters().counters().stream().anyMatch(each -> each.reading().doubleValue() > 0);
  }

  /** Returns the ports whose errors moved; none in a first sweep. */
  public ImmutableList<PortErrors> moved() {
    return errors.stream().filter(port -> !port.moved().isEmpty()).collect(toImmutableList());
  }

  /** Returns the nodes that the sweep before lacked. */
  public ImmutableList<FabricNode> addedNodes() {
    return nodesOnlyIn(graph, before);
  }

  /** Returns the nodes that have left since the sweep before. */
  public ImmutableList<FabricNode> removedNodes() {
    return nodesOnlyIn(before, graph);
  }

  /** Returns the links that the sweep before lacked. */
  public ImmutableList<FabricLink> addedLinks() {
    return linksOnlyIn(graph, before);
  }

  /** Returns the links that have gone since the sweep before. */
  public ImmutableList<FabricLink> removedLinks() {
    return linksOnlyIn(before, graph);
  }

  private static ImmutableList<FabricNode> nodesOnlyIn(FabricGraph one, FabricGraph other) {
    return one.nodes().stream()
        .filter(node -> other.node(node.nodeGuid()).isEmpty())
        .collect(toImmutableList());
  }

  private static ImmutableList<FabricLink> linksOnlyIn(FabricGraph one, FabricGraph other) {
    return one.links().stream()
        .filter(
            link ->
                other
                    .linkAt(link.a().key())
                    .filter(it -> it.b().key().equals(link.b().key()))
                    .isEmpty())
        .collect(toImmutableList());
  }

  /**
   * Returns the error counters of all switch ports and connected adapter ports, as {@link
   * Fabric#counters()} names them. Each call builds the snapshot.
   */
  public CounterSnapshot counters() {
    List<DeviceCounters> devices = new ArrayList<>();
    for (FabricNode node : graph.nodes()) {
      var ports = ErrorReading.portsOf(node, memory.readings);
      devices.add(RemoteDevices.counters(node, ports, memory.nanos));
    }
    return CounterSnapshot.of(devices, problems, memory.nanos, RemoteDevices.ORIGIN);
  }

  /** Returns the subnets, nodes and ports that could not be read, and so may hide errors. */
  public ImmutableList<Problem> problems() {
    return problems;
  }

  Memory memory() {
    return memory;
  }

  @Override
  public String toString() {
    return "Sweep{" + graph + ", moved=" + moved().size() + ", problems=" + problems.size() + "}";
  }
}
