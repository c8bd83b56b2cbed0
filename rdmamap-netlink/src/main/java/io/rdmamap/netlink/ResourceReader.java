package io.rdmamap.netlink;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.message.Conversation;
import io.rdmamap.netlink.internal.message.Query;
import io.rdmamap.netlink.internal.message.QueryFailure;
import io.rdmamap.netlink.internal.nldev.DeviceReplies;
import io.rdmamap.netlink.internal.nldev.KernelDevice;
import io.rdmamap.netlink.internal.nldev.Nldev;
import io.rdmamap.netlink.internal.nldev.PortNetdev;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/** One read of the matched devices. A request that fails costs only its own device's list. */
final class ResourceReader implements ResourceLists {
  /** What differs between the dumps of two kinds of resource. */
  private record Kind<T>(String name, int command, int table, int entry, ToLongFunction<T> key) {}

  /** The key of an entry that has no number, which is never taken for a repeat. */
  private static final long NO_KEY = -1;

  private static final Kind<Connection> CM_IDS =
      new Kind<>(
          "cm_id",
          Nldev.CM_ID_GET,
          Nldev.CM_ID_TABLE,
          Nldev.CM_ID_ENTRY,
          id -> id.id().orElse(NO_KEY));
  private static final Kind<QueuePair> QPS =
      new Kind<>("qp", Nldev.QP_GET, Nldev.QP_TABLE, Nldev.QP_ENTRY, ResourceReader::key);
  private static final Kind<CompletionQueue> CQS =
      new Kind<>("cq", Nldev.CQ_GET, Nldev.CQ_TABLE, Nldev.CQ_ENTRY, cq -> cq.id().orElse(NO_KEY));
  private static final Kind<MemoryRegion> MRS =
      new Kind<>("mr", Nldev.MR_GET, Nldev.MR_TABLE, Nldev.MR_ENTRY, mr -> mr.id().orElse(NO_KEY));

  private final RdmaHost host;
  private final Conversation conversation;
  private final KernelView.Match match;
  private final ResourceEntries entries;

  ResourceReader(RdmaHost host, KernelView view, IntFunction<Owner> processes) {
    this.host = host;
    this.conversation = view.conversation();
    this.match = view.match();
    this.entries = new ResourceEntries(id -> conversation.offTheClock(() -> processes.apply(id)));
  }

  @Override
  public Listing<Connection> connections() {
    return list(CM_IDS, this::connectionsOf);
  }

  private Function<Attributes, Connection> connectionsOf(KernelDevice device) {
    List<PortNetdev> ports = new ArrayList<>();
    try {
      readPorts(device, ports);
    } catch (QueryFailure e) {
      // These are only the second choice for a connection's netdev.
    }
    var netdevs =
        new ConnectionNetdevs(
            () -> conversation.offTheClock(() -> host.device(device.name())), ports);
    return entry -> entries.connection(device.name(), entry, netdevs);
  }

  @Override
  public Listing<ResourceCounts> connectionCounts() {
    return perDevice(
        CM_IDS.name(),
        (device, out) -> {
          List<Connection> connections = new ArrayList<>();
          dump(
              CM_IDS, device, entry -> entries.connection(device.name(), entry, null), connections);
          out.add(ResourceCounts.ofStates(device.name(), connections));
        });
  }

  @Override
  public Listing<QueuePair> queuePairs() {
    return list(QPS, device -> entry -> entries.queuePair(device.name(), entry));
  }

  @Override
  public Listing<CompletionQueue> completionQueues() {
    return list(CQS, device -> entry -> entries.completionQueue(device.name(), entry));
  }

  @Override
  public Listing<MemoryRegion> memoryRegions() {
    return list(MRS, device -> entry -> entries.memoryRegion(device.name(), entry));
  }

  @Override
  public Listing<PortNetdev> ports() {
    return perDevice("ports", this::readPorts);
  }

  @Override
  public Listing<ResourceCounts> resourceCounts() {
    return perDevice(
        "summary",
        (device, out) -> {
          int before = out.size();
          // The dump of all summaries never counts a driver's own queue pairs.
          askInDetail(
              Nldev.single(Nldev.RES_GET, device),
              Nldev.dump(Nldev.RES_GET),
              reply -> {
                DeviceReplies.Table table = DeviceReplies.summary(reply);
                if (table.deviceIndex() == device.index()) {
                  out.add(new ResourceCounts(device.name(), ImmutableMap.copyOf(table.values())));
                }
              });
          if (out.size() == before) {
            throw new QueryFailure("the kernel's summary left it out", null);
          }
        });
  }

  /** A source that does not understand the request is too old to hide anything: ask it plainly. */
  private void askInDetail(Query query, Query plain, Consumer<Attributes> reader) {
    boolean[] understood = {false};
    try {
      conversation.exchange(
          Nldev.withDriverDetails(query),
          reply -> {
            understood[0] = true;
            reader.accept(reply);
          });
    } catch (QueryFailure e) {
      boolean otherForm = plain.isDump() != query.isDump();
      boolean refused =
          e.errno() == Errno.EINVAL || (otherForm && e.kind() == Problem.Kind.MALFORMED);
      if (understood[0] || !refused) {
        throw e;
      }
      conversation.exchange(plain, reader);
    }
  }

  /** Every port has its own QP 0 and 1; other numbers are the device's, with a port or without. */
  private static long key(QueuePair pair) {
    return pair.number() <= 1 ? (long) pair.port().orElse(0) << 32 | pair.number() : pair.number();
  }

  private void readPorts(KernelDevice device, List<PortNetdev> out) {
    Map<Integer, PortNetdev> ports = new TreeMap<>();
    try {
      conversation.exchange(
          Nldev.dump(Nldev.PORT_GET, device),
          reply -> {
            PortNetdev port = DeviceReplies.port(device.name(), reply);
            ports.put(port.portId().number(), port);
          });
    } finally {
      ports.values().stream().filter(p -> host.filter().includesPort(p.portId())).forEach(out::add);
    }
    // When a driver fails to answer for a port, the kernel ends the dump as if it were complete.
    if (!ports.containsKey(device.lastPort())) {
      throw new QueryFailure("the kernel's list ended before port " + device.lastPort(), null);
    }
  }

  private <T> Listing<T> list(
      Kind<T> kind, Function<KernelDevice, Function<Attributes, T>> decoder) {
    return perDevice(kind.name(), (device, out) -> dump(kind, device, decoder.apply(device), out));
  }

  private <T> void dump(
      Kind<T> kind, KernelDevice device, Function<Attributes, T> decoder, List<T> out) {
    List<T> sent = new ArrayList<>();
    Map<Integer, Boolean> keptPorts = new HashMap<>();
    Function<Integer, Boolean> keeps =
        port -> host.filter().includesPort(new PortId(device.name(), port));
    Consumer<Attributes> reader =
        reply -> {
          while (reply.next(kind.table())) {
            Attributes table = reply.nested();
            while (table.next(kind.entry())) {
              Attributes entry = table.nested().indexed();
              T value = decoder.apply(entry);
              if (!entry.has(Nldev.PORT_INDEX) || keptPorts.computeIfAbsent(entry.u31(), keeps)) {
                sent.add(value);
              }
            }
          }
        };
    // With no port in the request: one would drop the wildcard listeners.
    Query query = Nldev.dump(kind.command(), device);
    try {
      if (kind.command() == Nldev.QP_GET) {
        askInDetail(query, query, reader);
      } else {
        conversation.exchange(query, reader);
      }
    } finally {
      addWithoutRepeats(sent, kind.key(), out);
    }
  }

  /**
   * The kernel resumes each page by position, so an object that is created during the dump makes it
   * send a neighbour again. The latest copy counts.
   */
  private static <T> void addWithoutRepeats(List<T> sent, ToLongFunction<T> key, List<T> out) {
    sent.sort(Comparator.comparingLong(key));
    for (int i = 0; i < sent.size(); i++) {
      long own = key.applyAsLong(sent.get(i));
      if (own == NO_KEY || i + 1 == sent.size() || own != key.applyAsLong(sent.get(i + 1))) {
        out.add(sent.get(i));
      }
    }
  }

  private <T> Listing<T> perDevice(String what, BiConsumer<KernelDevice, List<T>> read) {
    List<T> found = new ArrayList<>();
    List<String> complete = new ArrayList<>();
    List<Problem> problems = new ArrayList<>(match.problems());
    for (KernelDevice device : match.devices()) {
      try {
        Conversation.withDriver(device.name(), () -> read.accept(device, found));
        complete.add(device.name());
      } catch (QueryFailure e) {
        problems.add(ResourceLists.problem(e.kind(), device.name(), what, e.detail()));
      }
    }
    return Listing.of(found, complete, problems);
  }
}
