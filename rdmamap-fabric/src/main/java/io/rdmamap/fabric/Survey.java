package io.rdmamap.fabric;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.fabric.internal.Agent;
import io.rdmamap.fabric.internal.Exchange;
import io.rdmamap.fabric.internal.Failure;
import io.rdmamap.fabric.internal.LinkRecord;
import io.rdmamap.fabric.internal.MadTransport;
import io.rdmamap.fabric.internal.NodeRecord;
import io.rdmamap.fabric.internal.PathRecord;
import io.rdmamap.fabric.internal.PortRecord;
import io.rdmamap.fabric.internal.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call's questions to the administrators of all subnets. Nothing in it outlives the call. */
final class Survey {
  /** Beyond this many nodes, one whole table costs the administrator less than a query each. */
  static final int MOST_SINGLE_QUERIES = 32;

  private static final String NO_LINK =
      "the subnet administrator gave no link for this port: the subnet is changing, or a partition hides it";

  private final Exchange exchange;
  private final long key;
  private final Set<Problem> problems = new LinkedHashSet<>();
  private final Map<PortId, Subnet> subnets = new LinkedHashMap<>();
  private final Map<PortId, Agent> administrators = new HashMap<>();
  private final Set<PortId> failed = new HashSet<>();

  /**
   * Finds the subnets. Prefixes and LIDs repeat between subnets, so each local port asks who its
   * manager is, and the ports that name the same one are on one subnet.
   */
  Survey(RdmaHost host, MadTransport transport, Exchange exchange, long key) {
    this.key = key;
    this.exchange = exchange;
    List<Subnet> single = LocalPorts.attach(host, transport, problems);
    Map<PortId, Object> managers = new HashMap<>();
    for (Subnet subnet : single) {
      ask(
          subnet,
          NodeRecord.atLid(subnet.managerLid()),
          found ->
              managers.put(subnet.via(), found.isEmpty() ? subnet.via() : found.get(0).portGuid()));
    }
    exchange.run();
    Map<Object, List<Subnet>> byManager =
        single.stream()
            .filter(subnet -> managers.containsKey(subnet.via()))
            .collect(
                groupingBy(
                    subnet -> managers.get(subnet.via()),
                    LinkedHashMap::new,
                    toCollection(ArrayList::new)));
    for (List<Subnet> same : byManager.values()) {
      same.sort(Comparator.comparing(subnet -> !subnet.seesAll()));
      Subnet best = same.get(0);
      List<RdmaPort> ports = same.stream().map(each -> each.localPorts().get(0)).toList();
      subnets.put(
          best.via(), new Subnet(best.channel(), best.addressing(), best.managerLid(), ports));
    }
  }

  /** Returns the subnets whose administrators answered at first. */
  Collection<Subnet> subnets() {
    return subnets.values();
  }

  @Nullable Subnet subnet(PortId via) {
    return subnets.get(via);
  }

  /** Returns when every question that is queued has ended. */
  void run() {
    exchange.run();
  }

  ImmutableList<Problem> problems() {
    return problems.stream().sorted(Comparator.comparing(Problem::path)).collect(toImmutableList());
  }

  /** Queues a question. If it fails, that is a problem, and the subnet is asked nothing more. */
  <R> void ask(Subnet subnet, Request<List<R>> request, Consumer<List<R>> then) {
    if (!hasFailed(subnet)) {
      administrator(subnet).ask(request, then, failure -> fail(subnet, failure));
    }
  }

  private Agent administrator(Subnet subnet) {
    return administrators.computeIfAbsent(
        subnet.via(),
        via -> new Agent(exchange, subnet.channel(), subnet.routeTo(subnet.managerLid()), key));
  }

  /** An administrator that wants a key is as silent as one that has stopped, but for one query. */
  private void fail(Subnet subnet, Failure failure) {
    boolean first = failed.add(subnet.via());
    if (failure.kind() != Failure.Kind.SILENT) {
      problems.add(subnet.problem(failure.problemKind(), failure.message()));
    } else if (first) {
      String silence = "did not answer; check that the subnet manager is running";
      Agent keyless = new Agent(exchange, subnet.channel(), subnet.routeTo(subnet.managerLid()), 0);
      keyless.ask(
          Request.SIGN_OF_LIFE,
          alive -> problems.add(whyIgnored(subnet)),
          dead -> problems.add(subnet.problem(Problem.Kind.TIMED_OUT, silence)));
    }
  }

  private Problem whyIgnored(Subnet subnet) {
    if (administrator(subnet).hasAnswered()) {
      return subnet.problem(
          Problem.Kind.TIMED_OUT,
          "is running, but answered only some queries: it is overloaded, or keeps the others for"
              + " those who have its key");
    }
    return subnet.problem(
        Problem.Kind.DENIED,
        key == 0
            ? "is running, but ignores queries, as one does that wants a key; give its sa_key with"
                + " --sa-key-file or Fabric.Builder.administratorKey"
            : "is running, but ignores queries with this key; check it against its sa_key");
  }

  /**
   * Finds the way to a node's performance agent. Two limited members of the default partition
   * cannot talk in it, and a guess would count as an error there, so the administrator is asked.
   *
   * @param known the path that last worked, if any
   * @param then gets the agent and the path, which is null in the default partition
   */
  void reach(
      Subnet subnet,
      int lid,
      @Nullable PathRecord known,
      BiConsumer<Agent, @Nullable PathRecord> then) {
    Runnable usual =
        () -> then.accept(new Agent(exchange, subnet.channel(), subnet.routeTo(lid), 0), null);
    Consumer<PathRecord> along =
        path ->
            then.accept(new Agent(exchange, subnet.channel(), subnet.routeTo(lid, path), 0), path);
    if (!subnet.mustChooseKeys()) {
      usual.run();
    } else if (known != null && subnet.keyFor(known).isPresent()) {
      along.accept(known);
    } else {
      administrator(subnet)
          .ask(
              PathRecord.between(subnet.localPorts().get(0).lid().orElse(0), lid),
              paths -> paths.stream().findFirst().ifPresentOrElse(along, usual),
              failure -> usual.run());
    }
  }

  /** Notes that the answer depends on what partitions may hide. */
  void doubtView() {
    subnets().stream()
        .filter(subnet -> !hasFailed(subnet))
        .forEach(subnet -> subnet.partialView().ifPresent(problems::add));
  }

  boolean hasFailed(Subnet subnet) {
    return failed.contains(subnet.via());
  }

  /** Returns the exception for an answer that nothing is left of. */
  RdmaException failure() {
    var places =
        problems().stream()
            .collect(
                groupingBy(
                    Problem::message, LinkedHashMap::new, mapping(Problem::path, joining(", "))));
    Problem first = problems().get(0);
    String message =
        first.device().isEmpty() && problems.size() == 1 && first.aspect() == Problem.Aspect.FABRIC
            ? first.message()
            : places.entrySet().stream()
                .limit(2)
                .map(entry -> entry.getValue() + ": " + entry.getKey())
                .collect(joining("; ", "", places.size() > 2 ? "; and so on" : ""));
    return new RdmaException(first.kind(), message, null);
  }

  /** Runs what is queued, and throws if that left neither a record nor a subnet that answers. */
  private Assembly assemble(List<Records> records) {
    exchange.run();
    if (subnets().stream().allMatch(this::hasFailed)
        && records.stream().allMatch(each -> each.nodes().isEmpty())) {
      throw failure();
    }
    return new Assembly(records, problems::add);
  }

  private List<Records> startRecords() {
    return subnets().stream().map(Records::new).toList();
  }

  ImmutableList<FabricNode> nodes(NodeQuery query) {
    Collection<FabricNode> found;
    if (query.requests().isEmpty()) {
      found = assemble(askEach(List.of(NodeRecord.all()))).nodes().values();
    } else {
      // A port GUID or a LID finds one port. The node's others may be on any subnet.
      Set<Guid> guids = assemble(askEach(query.requests())).nodes().keySet();
      found = guids.isEmpty() ? List.of() : nodesWith(guids);
    }
    var nodes = found.stream().filter(query::matches).collect(toImmutableList());
    if (!query.isByGuid() || nodes.isEmpty() || !nodes.stream().allMatch(Survey::hasAllPorts)) {
      doubtView();
    }
    return nodes;
  }

  private static boolean hasAllPorts(FabricNode node) {
    return node.isSwitch() || node.ports().size() == node.portCount();
  }

  List<FabricNode> nodesWith(Set<Guid> guids) {
    List<Request<List<NodeRecord>>> requests =
        guids.size() > MOST_SINGLE_QUERIES
            ? List.of(NodeRecord.all())
            : guids.stream().map(NodeRecord::ofNode).toList();
    return assemble(askEach(requests)).nodes().values().stream()
        .filter(node -> guids.contains(node.nodeGuid()))
        .toList();
  }

  private List<Records> askEach(List<Request<List<NodeRecord>>> requests) {
    List<Records> all = startRecords();
    for (Records records : all) {
      requests.forEach(request -> ask(records.subnet(), request, records.nodes()::addAll));
    }
    return all;
  }

  /** Queues a subnet's whole tables, one after the other to spare its administrator. */
  void askTables(Records records, Runnable then) {
    Subnet subnet = records.subnet();
    ask(
        subnet,
        NodeRecord.all(),
        nodes ->
            ask(
                subnet,
                LinkRecord.all(),
                links -> {
                  records.nodes().addAll(nodes);
                  records.links().addAll(links);
                  then.run();
                }));
  }

  FabricGraph graph() {
    List<Records> all = startRecords();
    for (Records records : all) {
      askTables(records, () -> ask(records.subnet(), PortRecord.all(), records.ports()::addAll));
    }
    Assembly assembly = assemble(all);
    List<FabricLink> links = assembly.links();
    doubtView();
    return new FabricGraph(assembly.nodes(), links, problems());
  }

  Answer<ImmutableSortedMap<PortId, FabricLink>> localLinks() {
    List<Records> all = startRecords();
    for (Records records : all) {
      for (RdmaPort port : records.subnet().localPorts()) {
        port.lid().ifPresent(lid -> askLink(records, lid));
      }
    }
    Assembly assembly = assemble(all);
    Map<PortId, FabricLink> links = new HashMap<>();
    for (Records records : all) {
      for (RdmaPort port : records.subnet().localPorts()) {
        Optional<FabricLink> link = assembly.linkFrom(records, port.lid().orElse(0));
        link.ifPresent(found -> links.put(port.id(), found));
        if (link.isEmpty()) {
          problems.add(Subnet.problem(Problem.Kind.FAILED, port.id(), NO_LINK));
        }
      }
    }
    return new Answer<>(ImmutableSortedMap.copyOf(links), problems());
  }

  private void askLink(Records records, int lid) {
    ask(
        records.subnet(),
        LinkRecord.from(lid),
        links -> {
          for (LinkRecord link : links) {
            records.links().add(link);
            askEnd(records, link.fromLid(), link.fromPort());
            askEnd(records, link.toLid(), link.toPort());
          }
        });
  }

  private void askEnd(Records records, int lid, int port) {
    ask(records.subnet(), NodeRecord.atLid(lid), records.nodes()::addAll);
    ask(
        records.subnet(),
        PortRecord.of(lid, port),
        found -> {
          records.ports().addAll(found);
          if (found.stream().anyMatch(each -> each.needsMasks() && !each.hasSecondExtension())) {
            ask(records.subnet(), PortRecord.of(lid, 0), records.ports()::addAll);
          }
        });
  }
}
