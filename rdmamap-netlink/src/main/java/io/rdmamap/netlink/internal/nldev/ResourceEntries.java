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
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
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
    int state = -1;
    int space = -1;
    var port = OptionalInt.empty();
    var id = OptionalLong.empty();
    var qp = OptionalInt.empty();
    QpType type = null;
    CmAddress source = null;
    CmAddress destination = null;
    Owner owner = UNKNOWN;
    while (entry.next()) {
      switch (entry.type()) {
        case Nldev.STATE -> state = entry.u8();
        case Nldev.PS -> space = entry.u31();
        case Nldev.PORT_INDEX -> port = OptionalInt.of(entry.u31());
        case Nldev.CM_IDN -> id = OptionalLong.of(entry.u32());
        case Nldev.LQPN -> qp = OptionalInt.of(entry.u31());
        case Nldev.TYPE -> type = QpType.of(entry.u8());
        case Nldev.SRC_ADDR -> source = SocketAddresses.decode(entry, addresses);
        case Nldev.DST_ADDR -> destination = SocketAddresses.decode(entry, addresses);
        case Nldev.PID, Nldev.KERN_NAME -> owner = owner(entry);
        default -> {}
      }
    }
    require(state >= 0 && space >= 0, "an rdma_cm ID has no state or no port space");
    return new Connection(
        device,
        port,
        Optional.ofNullable(port.isEmpty() ? null : netdevs.find(port.getAsInt(), source)),
        id,
        ConnectionState.of(state),
        PortSpace.of(space),
        Optional.ofNullable(source),
        Optional.ofNullable(destination),
        qp,
        Optional.ofNullable(type),
        owner);
  }

  public QueuePair queuePair(String device, Attributes entry) {
    int number = -1;
    int type = -1;
    int state = -1;
    var port = OptionalInt.empty();
    var remote = OptionalInt.empty();
    var sendPsn = OptionalLong.empty();
    var receivePsn = OptionalLong.empty();
    var domain = OptionalLong.empty();
    Owner owner = UNKNOWN;
    while (entry.next()) {
      switch (entry.type()) {
        case Nldev.LQPN -> number = entry.u31();
        case Nldev.TYPE -> type = entry.u8();
        case Nldev.STATE -> state = entry.u8();
        case Nldev.PORT_INDEX -> port = OptionalInt.of(entry.u31());
        case Nldev.RQPN -> remote = OptionalInt.of(entry.u31());
        case Nldev.SQ_PSN -> sendPsn = OptionalLong.of(entry.u32());
        case Nldev.RQ_PSN -> receivePsn = OptionalLong.of(entry.u32());
        case Nldev.PDN -> domain = OptionalLong.of(entry.u32());
        case Nldev.PID, Nldev.KERN_NAME -> owner = owner(entry);
        default -> {}
      }
    }
    require(number >= 0 && type >= 0 && state >= 0, "a queue pair has no number, type or state");
    return new QueuePair(
        device,
        port,
        number,
        QpType.of(type),
        QpState.of(state),
        remote,
        sendPsn,
        receivePsn,
        domain,
        owner);
  }

  public CompletionQueue completionQueue(String device, Attributes entry) {
    int depth = -1;
    var id = OptionalLong.empty();
    var users = OptionalLong.empty();
    var context = OptionalLong.empty();
    Owner owner = UNKNOWN;
    while (entry.next()) {
      switch (entry.type()) {
        case Nldev.CQE -> depth = entry.u31();
        case Nldev.CQN -> id = OptionalLong.of(entry.u32());
        case Nldev.USECNT -> users = OptionalLong.of(entry.u64());
        case Nldev.CTXN -> context = OptionalLong.of(entry.u32());
        case Nldev.PID, Nldev.KERN_NAME -> owner = owner(entry);
        default -> {}
      }
    }
    require(depth >= 0, "a completion queue has no depth");
    return new CompletionQueue(device, id, depth, users, context, owner);
  }

  public MemoryRegion memoryRegion(String device, Attributes entry) {
    var bytes = OptionalLong.empty();
    var id = OptionalLong.empty();
    var domain = OptionalLong.empty();
    Owner owner = UNKNOWN;
    while (entry.next()) {
      switch (entry.type()) {
        case Nldev.MRLEN -> bytes = OptionalLong.of(entry.u64());
        case Nldev.MRN -> id = OptionalLong.of(entry.u32());
        case Nldev.PDN -> domain = OptionalLong.of(entry.u32());
        case Nldev.PID, Nldev.KERN_NAME -> owner = owner(entry);
        default -> {}
      }
    }
    require(bytes.isPresent(), "a memory region has no length");
    return new MemoryRegion(device, id, bytes.getAsLong(), domain, owner);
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
