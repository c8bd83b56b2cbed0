package io.rdmamap.netlink;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.Reading.Reason;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.netlink.internal.capture.Recorded;
import io.rdmamap.netlink.internal.capture.SectionLine;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import io.rdmamap.netlink.internal.nldev.PortNetdev;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a capture's netlink section says. A host that has one as a source asks no kernel. */
final class Recording implements Recorded {
  private static final String FAILED = "it could not be read when the capture was taken";

  private final boolean isAbsent;
  private Optional<NamespaceMode> mode = Optional.empty();
  private final Map<PortId, PortNetdev> attachments = new HashMap<>();
  private final Map<PortId, Map<String, Long>> counters = new HashMap<>();

  // These are by device.
  private final Map<String, Map<String, Long>> counts = new HashMap<>();
  private final ListMultimap<String, String> failedLists = ArrayListMultimap.create();
  private final ListMultimap<String, Connection> connections = ArrayListMultimap.create();
  private final ListMultimap<String, QueuePair> queuePairs = ArrayListMultimap.create();
  private final ListMultimap<String, CompletionQueue> queues = ArrayListMultimap.create();
  private final ListMultimap<String, MemoryRegion> regions = ArrayListMultimap.create();

  Recording(List<String> lines) {
    isAbsent = lines.isEmpty();
    lines.forEach(line -> add(new SectionLine(line)));
  }

  private void add(SectionLine line) {
    switch (line.kind()) {
      case "system" -> mode = Optional.of(NamespaceMode.valueOf(line.text("mode")));
      case "port" ->
          attachments.put(
              port(line),
              new PortNetdev(port(line), Optional.of(line.text("netdev")), line.optional("index")));
      case "count" ->
          counts
              .computeIfAbsent(line.text("device"), device -> new LinkedHashMap<>())
              .put(line.text("kind"), line.unsigned("value"));
      case "counter" ->
          counters
              .computeIfAbsent(port(line), port -> new HashMap<>())
              .put(line.text("name"), line.unsigned("value"));
      case "failed" -> failedLists.put(line.text("device"), line.text("list"));
      case "cm_id" -> connections.put(line.text("device"), connection(line));
      case "qp" -> queuePairs.put(line.text("device"), queuePair(line));
      case "cq" -> queues.put(line.text("device"), completionQueue(line));
      case "mr" -> regions.put(line.text("device"), memoryRegion(line));
      default -> {} // A later release may write more kinds.
    }
  }

  private static Connection connection(SectionLine line) {
    return new Connection(
        line.text("device"),
        line.optional("port"),
        Optional.empty(),
        line.optionalUnsigned("id"),
        ConnectionState.of(line.number("state")),
        PortSpace.of(line.number("space")),
        line.optionalText("source").map(CmAddress::parse),
        line.optionalText("destination").map(CmAddress::parse),
        line.optional("qp"),
        line.optional("type").stream().mapToObj(QpType::of).findFirst(),
        owner(line));
  }

  private static QueuePair queuePair(SectionLine line) {
    return new QueuePair(
        line.text("device"),
        line.optional("port"),
        line.number("qp"),
        QpType.of(line.number("type")),
        QpState.of(line.number("state")),
        line.optional("remote"),
        line.optionalUnsigned("sendPsn"),
        line.optionalUnsigned("receivePsn"),
        line.optionalUnsigned("pd"),
        owner(line));
  }

  private static CompletionQueue completionQueue(SectionLine line) {
    return new CompletionQueue(
        line.text("device"),
        line.optionalUnsigned("id"),
        line.number("depth"),
        line.optionalUnsigned("users"),
        line.optionalUnsigned("context"),
        owner(line));
  }

  private static MemoryRegion memoryRegion(SectionLine line) {
    return new MemoryRegion(
        line.text("device"),
        line.optionalUnsigned("id"),
        line.unsigned("bytes"),
        line.optionalUnsigned("pd"),
        owner(line));
  }

  private static Owner owner(SectionLine line) {
    if (line.optional("pid").isEmpty()) {
      return line.optionalText("module").map(Owner::kernel).orElse(Owner.unknown());
    }
    int pid = line.number("pid");
    return Owner.process(pid, line.optionalText("command"))
        .withThread(line.optional("thread").orElse(pid));
  }

  @Override
  public Iterable<?> resources() {
    return Iterables.concat(
        connections.values(), queuePairs.values(), queues.values(), regions.values());
  }

  private static PortId port(SectionLine line) {
    return new PortId(line.text("device"), line.number("port"));
  }

  Optional<NamespaceMode> namespaceMode() {
    checkPresent();
    return mode;
  }

  CounterSet hwCounters(RdmaDevice device, int port) {
    Map<String, Long> values = counters.get(new PortId(device.name(), port));
    if (values != null) {
      return HwCounterReader.describe(values, device);
    }
    return failedLists.containsEntry(device.name(), "hw_counters")
        ? HwCounterReader.unavailable(Reason.READ_FAILED, FAILED)
        : HwCounterReader.unavailable(
            Reason.NOT_EXPOSED, "the capture has no netlink counters of the port");
  }

  /** Returns the lists of the devices and ports that the host's filter keeps. */
  ResourceLists listsOf(RdmaHost host) {
    if (!host.deviceNames().isEmpty()) {
      checkPresent();
    }
    return new Filtered(host);
  }

  /** A capture with no section is not one of a host with no connections. */
  private void checkPresent() {
    if (isAbsent) {
      throw new NetlinkUnavailableException("the capture has no netlink section");
    }
  }

  private final class Filtered implements ResourceLists {
    private final RdmaHost host;
    private final Supplier<List<PortId>> portIds;

    Filtered(RdmaHost host) {
      this.host = host;
      this.portIds = Suppliers.memoize(host::portIds);
    }

    @Override
    public Listing<Connection> connections() {
      return list("cm_id", this::connectionsWithNetdevs);
    }

    private List<Connection> connectionsWithNetdevs(String device) {
      var netdevs = new ConnectionNetdevs(() -> host.device(device), portsOf(device));
      return kept(device, connections, Connection::port).stream()
          .map(id -> id.withNetdev(netdevs.find(id.port(), id.source())))
          .toList();
    }

    @Override
    public Listing<ResourceCounts> connectionCounts() {
      return list("cm_id", this::statesOf);
    }

    private List<ResourceCounts> statesOf(String device) {
      List<Connection> ids = kept(device, connections, Connection::port);
      return isFailed(device, "cm_id") ? List.of() : List.of(ResourceCounts.ofStates(device, ids));
    }

    @Override
    public Listing<QueuePair> queuePairs() {
      return list("qp", device -> kept(device, queuePairs, QueuePair::port));
    }

    @Override
    public Listing<CompletionQueue> completionQueues() {
      return list("cq", queues::get);
    }

    @Override
    public Listing<MemoryRegion> memoryRegions() {
      return list("mr", regions::get);
    }

    @Override
    public Listing<PortNetdev> ports() {
      return list("ports", this::portsOf);
    }

    private List<PortNetdev> portsOf(String device) {
      // Netlink may have known ports that sysfs could not list.
      return Stream.concat(
              portIds.get().stream(),
              attachments.keySet().stream().filter(host.filter()::includesPort))
          .filter(port -> port.device().equals(device) && !isFailed(device, "ports"))
          .distinct()
          .sorted()
          .map(
              port ->
                  attachments.getOrDefault(
                      port, new PortNetdev(port, Optional.empty(), OptionalInt.empty())))
          .toList();
    }

    @Override
    public Listing<ResourceCounts> resourceCounts() {
      return list(
          "summary",
          device ->
              Stream.ofNullable(counts.get(device))
                  .map(byKind -> new ResourceCounts(device, ImmutableMap.copyOf(byKind)))
                  .toList());
    }

    private <T> List<T> kept(
        String device, ListMultimap<String, T> all, Function<T, OptionalInt> portOf) {
      return all.get(device).stream()
          .filter(
              entry ->
                  portOf.apply(entry).stream()
                      .allMatch(port -> host.filter().includesPort(new PortId(device, port))))
          .toList();
    }

    private boolean isFailed(String device, String list) {
      return list.equals("summary")
          ? !counts.containsKey(device)
          : failedLists.containsEntry(device, list);
    }

    private <T> Listing<T> list(String name, Function<String, List<T>> entriesOf) {
      List<T> entries = new ArrayList<>();
      List<String> complete = new ArrayList<>();
      List<Problem> problems = new ArrayList<>();
      for (String device : host.deviceNames()) {
        entries.addAll(entriesOf.apply(device));
        if (isFailed(device, name)) {
          problems.add(ResourceLists.problem(Problem.Kind.FAILED, device, name, FAILED));
        } else {
          complete.add(device);
        }
      }
      return Listing.of(entries, complete, problems);
    }
  }
}
