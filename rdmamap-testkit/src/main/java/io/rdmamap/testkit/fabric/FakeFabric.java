package io.rdmamap.testkit.fabric;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.device.Guid;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.testkit.FakeHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A simulated InfiniBand fabric, which answers the library's real datagrams.
 *
 * <pre>{@code
 * FakeFabric fabric = FakeFabric.create();
 * FakeNode leaf = fabric.addSwitch("leaf1", 36);
 * fabric.join(fake, "mlx5_0").port(1).connect(leaf.port(1));
 * leaf.port(1).setCounter("symbol_error", 7);
 * Fabric.open(fake.host()).sweep().errors();
 * }</pre>
 *
 * <p>Each subnet's manager runs on its first switch, at LID 1, and knows of a change at once. The
 * fabric has a clock of its own, so waiting for it takes no real time. Thread-safe.
 */
public final class FakeFabric {
  private static final long FIRST_ADAPTER = 0x0002_c905_0000_0000L;
  private static final long FIRST_SWITCH = 0x0002_c904_0000_0000L;

  final Object lock = new Object();
  final List<FakeNode> nodes = new ArrayList<>();
  private final List<SubnetState> subnets = new ArrayList<>(List.of(new SubnetState()));
  private int adapters;
  private int switches;
  long latency;
  long clock;
  boolean realTime;
  boolean denied;
  long requests;
  int mostInFlight;

  private FakeFabric() {}

  /** Returns a fabric with nothing on it. */
  public static FakeFabric create() {
    return new FakeFabric();
  }

  /**
   * Returns a fat tree. From "host1 mlx5_0" on, 32 hosts share each of "leaf1" and so on, whose
   * port 65 is free. Each 32 leaves have 16 spines, and several such pods have 16 cores.
   */
  public static FakeFabric fatTree(int hosts) {
    return Layouts.fatTree(hosts);
  }

  /**
   * Returns the fabric that a host is on. One that has joined none gets its own, now or when it
   * first asks: a leaf for each InfiniBand port, two spines, and {@code node02} to {@code node04}.
   */
  public static FakeFabric on(FakeHost host) {
    return Member.of(host).fabric();
  }

  /** Puts the switches that are added from now on in a new subnet, whose LIDs start again. */
  public FakeFabric startSubnet() {
    return change(() -> subnets.add(new SubnetState()));
  }

  public FakeNode addSwitch(String description, int ports) {
    synchronized (lock) {
      FakeNode node = add(new FakeNode(this, FIRST_SWITCH + ++switches, description, ports, true));
      subnets.get(subnets.size() - 1).admit(node.port(0), 0);
      return node;
    }
  }

  /** Adds an adapter of another host. A port gets its LID when it is connected to a switch. */
  public FakeNode addAdapter(String description, int ports) {
    synchronized (lock) {
      return add(
          new FakeNode(this, FIRST_ADAPTER + 0x100L * ++adapters, description, ports, false));
    }
  }

  /**
   * Adds an adapter of a fake host, before that host first asks the fabric. Its ports keep their
   * state and counters in the host. Two hosts need different {@code nodeGuid}s.
   */
  public FakeNode join(FakeHost host, String device) {
    Member member = Member.of(host);
    return join(
        member,
        member.infiniBandDevices().stream()
            .filter(each -> each.name().equals(device))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("no InfiniBand device " + device)));
  }

  FakeNode join(Member member, RdmaDevice device) {
    Guid guid = device.nodeGuid().orElseThrow();
    synchronized (lock) {
      checkArgument(
          nodes.stream().noneMatch(node -> node.guid().equals(guid)),
          "the fabric already has the GUID %s: give %s another nodeGuid",
          guid,
          device.name());
      member.joinTo(this);
      FakeNode node =
          new FakeNode(
              this, guid.bits(), device.description().orElse(""), device.ports().size(), false);
      node.home = new FakeNode.Home(member, member.host().device(device.name()));
      return add(node);
    }
  }

  private FakeNode add(FakeNode node) {
    nodes.add(node);
    return node;
  }

  /** Returns the first node with this description, such as {@code host7 mlx5_0}. */
  public FakeNode node(String description) {
    synchronized (lock) {
      return nodes.stream()
          .filter(node -> node.description.equals(description))
          .findFirst()
          .orElseThrow(
              () -> new IllegalArgumentException("no node is described as " + description));
    }
  }

  /** Sets how long each reply takes; at first, no time. Replies do not wait for each other. */
  public FakeFabric latency(Duration time) {
    checkArgument(!time.isNegative(), "a latency is not negative: %s", time);
    return change(() -> latency = time.toNanos());
  }

  /** Makes waits take real time, for a benchmark. Call it before anything asks the fabric. */
  public FakeFabric inRealTime() {
    return change(() -> realTime = true);
  }

  /** Sets whether the hosts' users are refused their umad nodes. */
  public FakeFabric denyAccess(boolean deny) {
    return change(() -> denied = deny);
  }

  /** Returns how many requests have been sent, repeats included. */
  public long requestCount() {
    synchronized (lock) {
      return requests;
    }
  }

  /** Returns the most requests that one user has had in flight. */
  public int mostInFlight() {
    synchronized (lock) {
      return mostInFlight;
    }
  }

  /** Returns how long users have waited, on the fabric's own clock. */
  public Duration elapsed() {
    synchronized (lock) {
      return Duration.ofNanos(clock);
    }
  }

  FakeFabric change(Runnable change) {
    synchronized (lock) {
      change.run();
      subnets.forEach(SubnetState::forgetRoutes);
    }
    return this;
  }
}
