package io.rdmamap.netlink;

import static io.rdmamap.netlink.internal.message.QueryFailure.malformed;

import io.rdmamap.netlink.CmAddress.Family;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.nldev.Nldev;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
final class ResourceEntries {
  /** Finds a connection's netdev, which the kernel does not send. */
  interface NetdevFinder {
    @Nullable String find(int port, @Nullable CmAddress source);
  }

  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;
  private static final int AF_IB = 27;
  private static final Owner UNKNOWN = Owner.unknown();

  private final IntFunction<Owner> processes;
  private final Map<Integer, Owner> threads = new HashMap<>();
  private final Map<String, Owner> modules = new HashMap<>();

  ResourceEntries(IntFunction<Owner> processes) {
    this.processes = processes;
  }

  Connection connection(String device, Attributes entry, NetdevFinder netdevs) {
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
        case Nldev.SRC_ADDR -> source = address(entry);
        case Nldev.DST_ADDR -> destination = address(entry);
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

  QueuePair queuePair(String device, Attributes entry) {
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

  CompletionQueue completionQueue(String device, Attributes entry) {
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

  MemoryRegion memoryRegion(String device, Attributes entry) {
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

  /** Decodes a {@code sockaddr}. Returns null if the family is not one that rdma_cm has today. */
  private static @Nullable CmAddress address(Attributes attribute) {
    return switch (attribute.struct(2).getShort(0)) {
      case AF_INET -> {
        ByteBuffer in = attribute.struct(8).order(ByteOrder.BIG_ENDIAN);
        long mapped = 0xffff_0000_0000L | Integer.toUnsignedLong(in.getInt(4));
        yield new CmAddress(Family.IPV4, 0, mapped, in.getChar(2), 0);
      }
      case AF_INET6 -> {
        ByteBuffer in = attribute.struct(28);
        int scope = in.getInt(24);
        in.order(ByteOrder.BIG_ENDIAN);
        yield new CmAddress(Family.IPV6, in.getLong(8), in.getLong(16), in.getChar(2), scope);
      }
      case AF_IB -> {
        ByteBuffer in = attribute.struct(32).order(ByteOrder.BIG_ENDIAN);
        yield new CmAddress(
            Family.IB, in.getLong(8), in.getLong(16), in.getLong(24), in.getChar(2));
      }
      default -> null;
    };
  }
}
