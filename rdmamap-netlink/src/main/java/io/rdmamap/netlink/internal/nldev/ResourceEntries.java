package io.rdmamap.netlink.internal.nldev;

import static io.rdmamap.netlink.internal.message.QueryFailure.malformed;

import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.PortSpace;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.internal.message.Attributes;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the entries of resource dumps, for one read: each owner is looked up once. Unknown
 * attributes are skipped, and only those that every kernel sends are required.
 */
public final class ResourceEntries {
  /** Finds a connection's netdev, which the kernel does not send. */
  public interface NetdevFinder {
    @Nullable String find(int port, @Nullable CmAddress source);
  }

  private static final Owner UNKNOWN = Owner.unknown();

  private final IntFunction<Owner> processes;
  private final SocketAddresses.Factory addresses;
  private final Map<Integer, Owner> threads = new HashMap<>();
  private final Map<String, Owner> modules = new HashMap<>();

  public ResourceEntries(IntFunction<Owner> processes, SocketAddresses.Factory addresses) {
    this.addresses = addresses;
    this.processes = processes;
  }

  public Connection connection(String device, Attributes entry, NetdevFinder netdevs) {
    var connection = Connection.builder(device, ConnectionState.IDLE).owner(UNKNOWN);
    int state = -1;
    int space = -1;
    int port = -1;
    CmAddress source = null;
    while (entry.next()) {
      switch (entry.type()) {
        case Nldev.STATE -> state = entry.u8();
        case Nldev.PS -> space = entry.u31();
        case Nldev.PORT_INDEX -> port = entry.u31();
        case Nldev.CM_IDN -> connection.id(entry.u32());
        case Nldev.LQPN -> connection.qpNumber(entry.u31());
        case Nldev.TYPE -> connection.qpType(QpType.of(entry.u8()));
        case Nldev.SRC_ADDR -> source = SocketAddresses.decode(entry, addresses);
        case Nldev.DST_ADDR -> {
          CmAddress destination = SocketAddresses.decode(entry, addresses);
          if (destination != null) {
            connection.destination(destination);
          }
        }
        case Nldev.PID, Nldev.KERN_NAME -> connection.owner(owner(entry));
        default -> {}
      }
    }
    require(state >= 0 && space >= 0, "an rdma_cm ID has no state or no port space");
    if (source != null) {
      connection.source(source);
    }
    if (port >= 0) {
      connection.port(port);
      String netdev = netdevs.find(port, source);
      if (netdev != null) {
        connection.netdev(netdev);
      }
    }
    return connection.state(ConnectionState.of(state)).portSpace(PortSpace.of(space)).build();
  }

  public QueuePair queuePair(String device, Attributes entry) {
    var pair = QueuePair.builder(device, 0, QpType.RC, QpState.RESET);
    int number = -1;
    int type = -1;
    int state = -1;
    while (entry.next()) {
      switch (entry.type()) {
        case Nldev.LQPN -> number = entry.u31();
        case Nldev.TYPE -> type = entry.u8();
        case Nldev.STATE -> state = entry.u8();
        case Nldev.PORT_INDEX -> pair.port(entry.u31());
        case Nldev.RQPN -> pair.remoteNumber(entry.u31());
        case Nldev.SQ_PSN -> pair.sendPsn(entry.u32());
        case Nldev.RQ_PSN -> pair.receivePsn(entry.u32());
        case Nldev.PDN -> pair.protectionDomain(entry.u32());
        case Nldev.PID, Nldev.KERN_NAME -> pair.owner(owner(entry));
        default -> {}
      }
    }
    require(number >= 0 && type >= 0 && state >= 0, "a queue pair has no number, type or state");
    return pair.number(number).type(QpType.of(type)).state(QpState.of(state)).build();
  }

  public CompletionQueue completionQueue(String device, Attributes entry) {
    var queue = CompletionQueue.builder(device, 0);
    int depth = -1;
    while (entry.next()) {
      switch (entry.type()) {
        case Nldev.CQE -> depth = entry.u31();
        case Nldev.CQN -> queue.id(entry.u32());
        case Nldev.USECNT -> queue.users(entry.u64());
        case Nldev.CTXN -> queue.context(entry.u32());
        case Nldev.PID, Nldev.KERN_NAME -> queue.owner(owner(entry));
        default -> {}
      }
    }
    require(depth >= 0, "a completion queue has no depth");
    return queue.depth(depth).build();
  }

  public MemoryRegion memoryRegion(String device, Attributes entry) {
    var region = MemoryRegion.builder(device, 0);
    boolean sized = false;
    while (entry.next()) {
      switch (entry.type()) {
        case Nldev.MRLEN -> {
          region.bytes(entry.u64());
          sized = true;
        }
        case Nldev.MRN -> region.id(entry.u32());
        case Nldev.PDN -> region.protectionDomain(entry.u32());
        case Nldev.PID, Nldev.KERN_NAME -> region.owner(owner(entry));
        default -> {}
      }
    }
    require(sized, "a memory region has no length");
    return region.build();
  }

  private Owner owner(Attributes attribute) {
    if (attribute.type() == Nldev.KERN_NAME) {
      return modules.computeIfAbsent(attribute.string(), Owner::kernel);
    }
    int thread = attribute.u31();
    // Older kernels send 0 for a thread that the reader cannot see.
    return thread == 0 ? UNKNOWN : threads.computeIfAbsent(thread, processes::apply);
  }

  private static void require(boolean condition, String detail) {
    if (!condition) {
      throw malformed(detail);
    }
  }
}
