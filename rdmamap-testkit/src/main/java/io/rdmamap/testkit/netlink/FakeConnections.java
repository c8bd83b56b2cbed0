package io.rdmamap.testkit.netlink;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.PortSpace;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.testkit.FakeDevice;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.internal.PluginContext;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * Changes what RDMA netlink says of a {@link FakeHost}. The library reads it through its real
 * decoder, and gets each port's hardware counters too, even in a container's view.
 *
 * <pre>{@code
 * var server = Owner.process(4211, "storaged");
 * var connections = FakeConnections.on(fake).listen(server, "0.0.0.0:4420");
 * connections.connect(fake.port("mlx5_0", 1), server, "192.0.2.1:4420", "192.0.2.7:50112");
 * }</pre>
 *
 * <p>Resources follow a device through a rename, and are lost when it is unplugged. Thread-safe.
 */
public final class FakeConnections {
  private static final int CQ_DEPTH = 255;

  private final Kernel kernel;

  FakeConnections(Kernel kernel) {
    this.kernel = kernel;
  }

  /** Returns the host's one simulation. */
  public static FakeConnections on(FakeHost fake) {
    return PluginContext.of(fake.host()).get(FakeConnections.class);
  }

  /** Listens on an address such as {@code 0.0.0.0:4420}, on each device that is plugged in now. */
  public FakeConnections listen(Owner owner, String address) {
    CmAddress source = CmAddress.parse(address);
    synchronized (kernel.lock) {
      for (FakeDevice device : kernel.fake.devices()) {
        add(listener(device.name(), OptionalInt.empty(), owner, source));
      }
    }
    return this;
  }

  /** Listens on an address of one port. */
  public FakeConnections listen(FakePort port, Owner owner, String address) {
    return add(
        listener(
            port.device().name(), OptionalInt.of(port.number()), owner, CmAddress.parse(address)));
  }

  /** Adds this host's end of a connection: an rdma_cm ID, an RC queue pair, and a CQ of 255. */
  public FakeConnection connect(FakePort port, Owner owner, String source, String destination) {
    CmAddress from = CmAddress.parse(source);
    CmAddress to = CmAddress.parse(destination);
    synchronized (kernel.lock) {
      String device = port.device().name();
      DeviceState state = stateFor(device, owner);
      int number = state.newQpNumber();
      OptionalInt at = OptionalInt.of(port.number());
      OptionalLong none = OptionalLong.empty();
      OptionalInt remote = OptionalInt.of(number + 256);
      return new FakeConnection(
          kernel.lock,
          state,
          now ->
              new Connection(
                  device,
                  at,
                  Optional.empty(),
                  none,
                  now,
                  PortSpace.TCP,
                  Optional.of(from),
                  Optional.of(to),
                  OptionalInt.of(number),
                  Optional.of(QpType.RC),
                  owner),
          now -> new QueuePair(device, at, number, QpType.RC, now, remote, none, none, none, owner),
          new CompletionQueue(device, none, CQ_DEPTH, OptionalLong.of(2), none, owner));
    }
  }

  /**
   * Adds an rdma_cm ID, or replaces the one with its {@code id}. The netdev is ignored, since the
   * library works it out from the address.
   */
  public FakeConnections add(Connection connection) {
    return change(connection.device(), connection.owner(), state -> state.put(connection));
  }

  /** Adds a queue pair, or replaces the one with its number. */
  public FakeConnections add(QueuePair pair) {
    return change(pair.device(), pair.owner(), state -> state.put(pair));
  }

  /** Adds a completion queue, or replaces the one with its {@code id}. */
  public FakeConnections add(CompletionQueue queue) {
    return change(queue.device(), queue.owner(), state -> state.put(queue));
  }

  /** Adds a memory region, or replaces the one with its {@code id}. */
  public FakeConnections add(MemoryRegion region) {
    return change(region.device(), region.owner(), state -> state.put(region));
  }

  /** Ends a process, and with it all that it holds. */
  public FakeConnections exit(int pid) {
    synchronized (kernel.lock) {
      kernel.devices().forEach(state -> state.removeAllOf(pid));
    }
    return this;
  }

  /** Sets a counter that netlink has and sysfs lacks, as an enabled optional counter is. */
  public FakeConnections optionalCounter(FakePort port, String name, long value) {
    checkArgument(!name.isEmpty(), "a counter needs a name");
    return change(
        port.device().name(),
        Owner.unknown(),
        state -> state.extraCounters.put(port.number(), name, value));
  }

  /** Makes the device's lists and counters fail with EIO, until {@link #heal}. */
  public FakeConnections fail(String device) {
    return change(
        device,
        Owner.unknown(),
        state -> Replies.LISTS.values().forEach(list -> state.failures.put(list, Replies.EIO)));
  }

  /** Ends a device's failures. */
  public FakeConnections heal(String device) {
    return change(device, Owner.unknown(), state -> state.failures.clear());
  }

  /** The sockets that have been opened and not closed. */
  public int openSockets() {
    synchronized (kernel.lock) {
      return kernel.openSockets;
    }
  }

  private static Connection listener(
      String device, OptionalInt port, Owner owner, CmAddress source) {
    return new Connection(
        device,
        port,
        Optional.empty(),
        OptionalLong.empty(),
        ConnectionState.LISTEN,
        PortSpace.TCP,
        Optional.of(source),
        Optional.empty(),
        OptionalInt.empty(),
        Optional.empty(),
        owner);
  }

  private FakeConnections change(String device, Owner owner, Consumer<DeviceState> change) {
    synchronized (kernel.lock) {
      change.accept(stateFor(device, owner));
    }
    return this;
  }

  private DeviceState stateFor(String device, Owner owner) {
    DeviceState state = kernel.state(device);
    kernel.register(owner);
    return state;
  }
}
