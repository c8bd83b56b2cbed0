package io.rdmamap.fabric;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.Exchange;
import io.rdmamap.fabric.internal.Limits;
import io.rdmamap.fabric.internal.MadSource;
import io.rdmamap.fabric.internal.MadTransport;
import io.rdmamap.fabric.internal.UmadTransport;
import io.rdmamap.internal.linux.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The InfiniBand subnets that a host is on, asked through its umad nodes.
 *
 * <pre>{@code
 * try (Fabric fabric = Fabric.open(RdmaDevices.host())) {
 *   CounterSnapshot counters = fabric.counters(Guid.parse("0x0002c90300000030"));
 *   System.out.println(counters.totals(Scope.DEVICE));
 * }
 * }</pre>
 *
 * <p>It sends only Get and GetTable, so it changes nothing and resets no counter. Each call looks
 * afresh at the host's active ports, asks each subnet once, and merges the answers. A subnet or a
 * node that does not answer costs only its own values, and is among the result's problems. A call
 * throws {@link RdmaException} if no subnet can be asked at all, or if its thread is interrupted.
 *
 * <p>A host's {@link io.rdmamap.Deadline} applies to each local device, so a hung one costs only
 * the subnets that no other reaches. It does not cut short a long call that is getting answers.
 *
 * <p>Thread-safe: calls take turns. One that waits for its turn throws {@link RdmaException} when
 * it is interrupted, or when the deadline passes. It starts no thread.
 */
public final class Fabric implements AutoCloseable {
  private static final ImmutableList<String> TOOLS =
      ImmutableList.of("ibstat", "perfquery", "rdma");

  private final RdmaHost host;
  private final MadTransport transport;
  private final Exchange exchange;
  private final long key;
  private final Turns turns;

  private Fabric(Builder builder) {
    this.host = builder.host;
    this.transport =
        host.source(MadSource.class)
            .map(MadSource::open)
            .orElseGet(() -> new UmadTransport(host.root()));
    this.exchange = new Exchange(transport, builder.limits(), builder.progress);
    this.key = builder.key;
    this.turns = new Turns(transport, host.deadline());
  }

  /** Returns a host's fabric, with the default limits. Nodes are opened as calls need them. */
  public static Fabric open(RdmaHost host) {
    return builder(host).open();
  }

  /** Starts from the default limits. The host's filter chooses the ports to ask through. */
  public static Builder builder(RdmaHost host) {
    return new Builder(host);
  }

  /**
   * Returns what an installed {@code ibstat}, {@code perfquery} or {@code rdma} prints for a live
   * host, to hold against this library's answers. It has the host's deadline, and 30 s at most.
   *
   * @throws RdmaException if it gives no answer; the message completes a sentence that starts with
   *     the tool's name, and never quotes the tool
   */
  public static String askTool(RdmaHost host, String... command) {
    checkArgument(command.length > 0 && TOOLS.contains(command[0]), "the tools are %s", TOOLS);
    return new InstalledTools(Program.searchPath(), 30).runOn(host, command);
  }

  /** Returns every node, by GUID. */
  public Answer<ImmutableList<FabricNode>> nodes() {
    return nodes(NodeQuery.all());
  }

  /**
   * Returns the nodes that have a name, by GUID and with all of their ports. There may be none.
   *
   * @param name a node GUID or port GUID ({@code 0002:c903:0000:0030}, {@code 0x2c90300000030}), a
   *     LID ({@code 31}, {@code 0x1f}), or else a description or the host's or switch's name in one
   * @throws IllegalArgumentException if the name is empty, or is a mistyped GUID or LID
   */
  public Answer<ImmutableList<FabricNode>> nodes(String name) {
    return nodes(NodeQuery.parse(name));
  }

  private Answer<ImmutableList<FabricNode>> nodes(NodeQuery query) {
    return ask(survey -> new Answer<>(survey.nodes(query), survey.problems()));
  }

  /**
   * As {@link #nodes(String)}, with null for every node.
   *
   * @throws RdmaException also if there is none
   */
  public Answer<ImmutableList<FabricNode>> requireNodes(@Nullable String name) {
    NodeQuery query = name == null ? NodeQuery.all() : NodeQuery.parse(name);
    Answer<ImmutableList<FabricNode>> found = nodes(query);
    if (found.value().isEmpty()) {
      throw query.notFound(found.problems());
    }
    return found;
  }

  /**
   * Reads every port of every node. Each node is a device named by its node GUID, whose ports have
   * the counters of sysfs's {@code counters} folder. A port that cannot be reached has readings
   * with no number, so totals list it as missing.
   *
   * @throws RdmaException also if there is no node
   */
  public CounterSnapshot counters() {
    return ask(survey -> counters(survey, NodeQuery.all()));
  }

  /** As {@link #counters()}, of the node with this node GUID or port GUID. */
  public CounterSnapshot counters(Guid guid) {
    return ask(survey -> counters(survey, NodeQuery.guid(guid)));
  }

  /** As {@link #counters()}, of the nodes that {@link #nodes(String)} finds. */
  public CounterSnapshot counters(String name) {
    NodeQuery query = NodeQuery.parse(name);
    return ask(survey -> counters(survey, query));
  }

  private CounterSnapshot counters(Survey survey, NodeQuery query) {
    List<FabricNode> nodes = survey.nodes(query);
    if (nodes.isEmpty()) {
      throw query.notFound(survey.problems());
    }
    CounterReader reader = new CounterReader(survey, host.ticker());
    nodes.forEach(node -> reader.add(node, port -> true));
    return reader.read(survey.problems());
  }

  /**
   * Reads just these ports. One that no subnet has is left out, and is a problem.
   *
   * @throws IllegalArgumentException if a port's device is not a node GUID
   */
  public CounterSnapshot counters(Collection<PortId> ports) {
    List<NodePort> keys = ports.stream().map(NodePort::of).toList();
    return ask(survey -> counters(survey, keys));
  }

  private CounterSnapshot counters(Survey survey, Collection<NodePort> ports) {
    Set<NodePort> left = new TreeSet<>(ports);
    CounterReader reader = new CounterReader(survey, host.ticker());
    Set<NodePort> wanted = Set.copyOf(ports);
    for (FabricNode node :
        survey.nodesWith(ports.stream().map(NodePort::nodeGuid).collect(toImmutableSet()))) {
      reader.add(node, port -> wanted.contains(new NodePort(node.nodeGuid(), port)));
      for (int port = 1; port <= node.portCount(); port++) {
        left.remove(new NodePort(node.nodeGuid(), port));
      }
    }
    if (!left.isEmpty()) {
      survey.doubtView();
    }
    List<Problem> problems = new ArrayList<>(survey.problems());
    for (NodePort port : left) {
      problems.add(Subnet.problem(Problem.Kind.VANISHED, port.portId(), "no subnet has this port"));
    }
    return reader.read(problems);
  }

  /**
   * Returns the link of each active InfiniBand port, whose {@code a} is that port, in five or six
   * small queries for each.
   */
  public Answer<ImmutableSortedMap<PortId, FabricLink>> localLinks() {
    return ask(Survey::localLinks);
  }

  /** Returns all nodes and links, with their widths and speeds, in three tables a subnet. */
  public FabricGraph graph() {
    return ask(Survey::graph);
  }

  /** Discovers the fabric, and reads the error counters of every port. */
  public Sweep sweep() {
    return ask(survey -> new Sweeper(survey, host.ticker(), null).sweep());
  }

  /**
   * Reads the error counters again, and finds what moved. It takes about one request a node and one
   * table a subnet, and discovers a subnet anew only if it has changed. If no subnet can be asked,
   * that is a problem and no exception, so that the chain of sweeps goes on.
   *
   * <p>A switch's ports that have errors are asked too, in turns if there are over eight. There, a
   * reset that another port's rise makes up for can take four sweeps or a minute to show.
   */
  public Sweep sweep(Sweep earlier) {
    requireNonNull(earlier);
    return ask(survey -> new Sweeper(survey, host.ticker(), earlier).sweep());
  }

  private <T> T ask(Function<Survey, T> question) {
    return turns.take(() -> question.apply(new Survey(host, transport, exchange, key)));
  }

  /**
   * Closes the umad nodes, after any call in progress. An interrupt or the host's deadline ends the
   * wait for that call, which then closes them itself. The kernel holds the closing up while a
   * local adapter's firmware hangs, and only a deadline ends that wait.
   */
  @Override
  public void close() {
    turns.close();
  }

  /** Sets how hard a {@link Fabric} may press. Not thread-safe. */
  public static final class Builder {
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(2);
    private static final int TIMEOUTS_FOR_A_TABLE = 10;

    private final RdmaHost host;
    private int inFlight = 64;
    private int perSecond = 100_000;
    private @Nullable Duration timeout;
    private long key;
    private BiConsumer<Integer, Integer> progress = (ended, asked) -> {};

    private Builder(RdmaHost host) {
      this.host = requireNonNull(host);
    }

    /** Sets the most requests in flight, from 1 to 128; by default 64. One node gets at most 4. */
    public Builder maxInFlight(int requests) {
      checkArgument(
          requests >= 1 && requests <= 128, "from 1 to 128 may be in flight, not %s", requests);
      this.inFlight = requests;
      return this;
    }

    /** Sets the most requests in any second, repeats included; by default 100,000. */
    public Builder maxPerSecond(int requests) {
      checkArgument(requests >= 1, "the requests a second are at least 1, not %s", requests);
      this.perSecond = requests;
      return this;
    }

    /**
     * Sets how long a silent node is waited for, over eight tries; by default 2 s. A whole table is
     * given ten times as long. Unless this is set, neither wait is longer than the host's deadline.
     */
    public Builder timeout(Duration timeout) {
      checkArgument(
          timeout.compareTo(Duration.ofMillis(1)) >= 0
              && timeout.compareTo(Duration.ofHours(1)) <= 0,
          "a time-out is from 1 ms to 1 h, not %s",
          timeout);
      this.timeout = timeout;
      return this;
    }

    /**
     * Sets the key for subnet administrators that ignore queries without one: their {@code sa_key}.
     * It goes to the administrator of every subnet, which reports a wrong one. By default, none.
     */
    public Builder administratorKey(long key) {
      this.key = key;
      return this;
    }

    /**
     * Reads that key now from a file, which holds the number alone or is opensm's configuration.
     *
     * @throws IllegalArgumentException if the file does not hold exactly one key
     */
    public Builder administratorKey(Path file) {
      return administratorKey(KeyFile.read(file));
    }

    /**
     * Sets who hears, on the calling thread, how many requests have ended and how many were asked.
     * It is called as they end, and during waits. Each round of a call counts from 0.
     */
    public Builder progress(BiConsumer<Integer, Integer> progress) {
      this.progress = requireNonNull(progress);
      return this;
    }

    private Limits limits() {
      long node = requireNonNullElse(timeout, USUAL_TIMEOUT).toNanos();
      long most =
          host.deadline()
              .filter(deadline -> timeout == null)
              .map(deadline -> deadline.limit().toNanos())
              .orElse(Long.MAX_VALUE);
      return new Limits(
          inFlight, perSecond, Math.min(node, most), Math.min(TIMEOUTS_FOR_A_TABLE * node, most));
    }

    /** Returns the fabric, which the caller closes. */
    public Fabric open() {
      return new Fabric(this);
    }
  }
}
