package io.rdmamap.fabric;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.fabric.internal.Failure;
import io.rdmamap.fabric.internal.LinkRecord;
import io.rdmamap.fabric.internal.NodeRecord;
import io.rdmamap.fabric.internal.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes one {@link Sweep}. A subnet's table of links is small, and shows nearly every change. It
 * does not show a LID that has passed to another adapter, nor a new description, so whoever has
 * news is looked up again, with the other end of its cable, before the numbers get their names.
 */
final class Sweeper {
  private static final Failure UNREACHED = Failure.unsent("its subnet is not answering");

  private final Survey survey;
  private final long nanos;
  private final @Nullable Sweep earlier;

  /** The subnets whose records were not fetched in this sweep. */
  private final Set<PortId> remembered = new HashSet<>();

  Sweeper(Survey survey, Ticker ticker, @Nullable Sweep earlier) {
    this.survey = survey;
    this.nanos = ticker.read();
    this.earlier = earlier;
  }

  Sweep sweep() {
    List<Records> subnets = discover(false);
    if (earlier == null && subnets.isEmpty()) {
      throw survey.failure();
    }
    FabricGraph graph = graphOf(subnets);
    Map<NodePort, ErrorReading> readings = read(graph);
    if (!confirm(subnets, graph, readings)) {
      subnets = discover(true);
      graph = graphOf(subnets);
      readings = read(graph);
    }
    return report(subnets, graph, readings);
  }

  private List<Records> discover(boolean anew) {
    List<Records> known = earlier == null ? List.of() : earlier.memory().subnets();
    Map<PortId, Records> fresh = new HashMap<>();
    for (Subnet subnet : survey.subnets()) {
      Records records = new Records(subnet);
      Runnable fetch = () -> survey.askTables(records, () -> fresh.put(subnet.via(), records));
      Optional<Records> before = find(known, subnet);
      if (anew
          || before.isEmpty()
          || !requireNonNull(earlier).memory().graph().problems().isEmpty()) {
        fetch.run();
      } else {
        expect(subnet, LinkRecord.all(), before.get().links(), fetch);
      }
    }
    survey.run();
    remembered.clear();
    List<Records> subnets = new ArrayList<>();
    for (Subnet subnet : survey.subnets()) {
      if (fresh.containsKey(subnet.via())) {
        subnets.add(fresh.get(subnet.via()));
      } else {
        remembered.add(subnet.via());
        find(known, subnet)
            .ifPresent(
                old -> subnets.add(new Records(subnet, old.nodes(), old.links(), List.of())));
      }
    }
    known.stream()
        .filter(old -> survey.subnets().stream().noneMatch(now -> overlap(old.subnet(), now)))
        .forEach(subnets::add);
    return subnets;
  }

  private static Optional<Records> find(List<Records> known, Subnet subnet) {
    return known.stream().filter(records -> overlap(records.subnet(), subnet)).findFirst();
  }

  private static boolean overlap(Subnet a, Subnet b) {
    return a.localPorts().stream().anyMatch(port -> b.has(port.id()));
  }

  private FabricGraph graphOf(List<Records> subnets) {
    if (earlier != null && contents(subnets).equals(contents(earlier.memory().subnets()))) {
      return earlier.memory().graph();
    }
    Set<Problem> problems = new LinkedHashSet<>();
    Assembly assembly = new Assembly(subnets, problems::add);
    List<FabricLink> links = assembly.links();
    return new FabricGraph(assembly.nodes(), links, problems);
  }

  private static List<List<Object>> contents(List<Records> subnets) {
    return Lists.transform(
        subnets, each -> List.of(each.subnet().via(), each.nodes(), each.links()));
  }

  private Map<NodePort, ErrorReading> read(FabricGraph graph) {
    // The readings of nodes that are away are kept: what they counted shows when they are back.
    Map<NodePort, ErrorReading> before = earlier == null ? Map.of() : earlier.memory().readings();
    Map<NodePort, ErrorReading> readings = new HashMap<>(before);
    for (FabricNode node : graph.nodes()) {
      for (FabricPort address : node.ports()) {
        NodePort key = ErrorReading.key(node, address);
        ErrorReading reading = new ErrorReading(node, address, nanos, before.get(key));
        readings.put(key, reading);
        Subnet subnet = survey.subnet(address.via());
        if (subnet == null || survey.hasFailed(subnet)) {
          reading.fail(UNREACHED);
        } else {
          reading.ask(survey, subnet, address.lid());
        }
      }
    }
    survey.run();
    return readings;
  }

  /** Returns whether the nodes with news are who they were. Unconfirmed numbers are dropped. */
  private boolean confirm(
      List<Records> subnets, FabricGraph graph, Map<NodePort, ErrorReading> readings) {
    Set<Guid> peers = peersOfNews(graph, readings);
    Set<PortId> changed = new HashSet<>();
    Multimap<Subnet, ErrorReading> pending = ArrayListMultimap.create();
    for (Records records : subnets) {
      Subnet subnet = records.subnet();
      if (!remembered.contains(subnet.via())) {
        continue;
      }
      List<NodeRecord> news = new ArrayList<>();
      for (NodeRecord record : records.nodes()) {
        ErrorReading reading = readings.get(new NodePort(record.nodeGuid(), record.port()));
        if (reading != null && reading.hasNews()) {
          news.add(record);
          pending.put(subnet, reading);
        } else if (peers.contains(record.nodeGuid())) {
          news.add(record);
        }
      }
      Runnable differs = () -> changed.add(subnet.via());
      if (news.size() > Survey.MOST_SINGLE_QUERIES) {
        expect(subnet, NodeRecord.all(), records.nodes(), differs);
      } else {
        news.forEach(each -> expect(subnet, NodeRecord.atLid(each.lid()), List.of(each), differs));
      }
    }
    survey.run();
    Multimaps.filterKeys(pending, survey::hasFailed).values().forEach(it -> it.fail(UNREACHED));
    return changed.isEmpty();
  }

  private static Set<Guid> peersOfNews(FabricGraph graph, Map<NodePort, ErrorReading> readings) {
    Set<Guid> peers = new HashSet<>();
    for (FabricNode node : graph.nodes()) {
      for (FabricPort address : node.ports()) {
        ErrorReading reading = requireNonNull(readings.get(ErrorReading.key(node, address)));
        for (int i = 0; i < reading.size(); i++) {
          if (reading.hasMoved(i)) {
            graph
                .linkAt(new NodePort(node.nodeGuid(), reading.port(i)))
                .ifPresent(link -> peers.add(link.b().node().nodeGuid()));
          }
        }
      }
    }
    return peers;
  }

  private <R> void expect(
      Subnet subnet, Request<List<R>> request, List<R> expected, Runnable otherwise) {
    survey.ask(
        subnet,
        request,
        found -> {
          if (!found.equals(expected)) {
            otherwise.run();
          }
        });
  }

  private Sweep report(
      List<Records> subnets, FabricGraph graph, Map<NodePort, ErrorReading> readings) {
    FabricGraph before = earlier == null ? graph : earlier.graph();
    List<PortErrors> errors = new ArrayList<>();
    survey.doubtView();
    List<Problem> problems = new ArrayList<>(survey.problems());
    problems.addAll(graph.problems());
    for (Records records : subnets) {
      PortId via = records.subnet().via();
      if (survey.subnet(via) == null
          && problems.stream().noneMatch(each -> each.portId().equals(Optional.of(via)))) {
        problems.add(
            Subnet.problem(
                Problem.Kind.VANISHED, via, "the port is down, so its subnet was not read"));
      }
    }
    FabricGraph told = graph.withProblems(problems);
    for (FabricNode node : graph.nodes()) {
      boolean failed = false;
      for (FabricPort address : node.ports()) {
        ErrorReading reading = requireNonNull(readings.get(ErrorReading.key(node, address)));
        Subnet subnet = survey.subnet(address.via());
        // A subnet that does not answer is one problem, and not one more for each of its nodes.
        failed |= reading.hasFailures() && subnet != null && !survey.hasFailed(subnet);
        for (int i = 0; i < reading.size(); i++) {
          if (reading.isWorthTelling(i)) {
            FabricLink.End end = new FabricLink.End(node, reading.port(i));
            var peer =
                graph.linkAt(end.key()).or(() -> before.linkAt(end.key())).map(FabricLink::b);
            errors.add(new PortErrors(end, peer, reading.values(i).toSet(), reading.moved(i)));
          }
        }
      }
      if (failed) {
        problems.addAll(RemoteDevices.problems(node, ErrorReading.portsOf(node, readings)));
      }
    }
    return new Sweep(
        told, before, new Sweep.Memory(subnets, graph, readings, nanos), errors, problems);
  }
}
