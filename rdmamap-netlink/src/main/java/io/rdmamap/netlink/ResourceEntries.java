package io.rdmamap.netlink;

import io.rdmamap.device.Gid;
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

/** Decodes the indexed entries of resource dumps, for one read: each owner is looked up once. */
final class ResourceEntries {
  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;
  private static final int AF_IB = 27;

  private final IntFunction<Owner> processes;
  private final Map<Integer, Owner> threads = new HashMap<>();
  private final Map<String, Owner> modules = new HashMap<>();

  ResourceEntries(IntFunction<Owner> processes) {
    this.processes = processes;
  }

  Connection connection(String device, Attributes entry, @Nullable ConnectionNetdevs netdevs) {
    String lack = "an rdma_cm ID has no state or no port space";
    OptionalInt port = entry.optionalU31(Nldev.PORT_INDEX);
    Optional<CmAddress> source = address(entry, Nldev.SRC_ADDR);
    return new Connection(
        device,
        port,
        netdevs == null ? Optional.empty() : netdevs.find(port, source),
        entry.optionalU32(Nldev.CM_IDN),
        ConnectionState.of(entry.require(Nldev.STATE, lack).u8()),
        PortSpace.of(entry.require(Nldev.PS, lack).u31()),
        source,
        address(entry, Nldev.DST_ADDR),
        entry.optionalU31(Nldev.LQPN),
        entry.has(Nldev.TYPE) ? Optional.of(QpType.of(entry.u8())) : Optional.empty(),
        owner(entry));
  }

  QueuePair queuePair(String device, Attributes entry) {
    String lack = "a queue pair has no number, type or state";
    return new QueuePair(
        device,
        entry.optionalU31(Nldev.PORT_INDEX),
        entry.require(Nldev.LQPN, lack).u31(),
        QpType.of(entry.require(Nldev.TYPE, lack).u8()),
        QpState.of(entry.require(Nldev.STATE, lack).u8()),
        entry.optionalU31(Nldev.RQPN),
        entry.optionalU32(Nldev.SQ_PSN),
        entry.optionalU32(Nldev.RQ_PSN),
        entry.optionalU32(Nldev.PDN),
        owner(entry));
  }

  CompletionQueue completionQueue(String device, Attributes entry) {
    return new CompletionQueue(
        device,
        entry.optionalU32(Nldev.CQN),
        entry.require(Nldev.CQE, "a completion queue has no depth").u31(),
        entry.has(Nldev.USECNT) ? OptionalLong.of(entry.u64()) : OptionalLong.empty(),
        entry.optionalU32(Nldev.CTXN),
        owner(entry));
  }

  MemoryRegion memoryRegion(String device, Attributes entry) {
    long bytes = entry.require(Nldev.MRLEN, "a memory region has no length").u64();
    return new MemoryRegion(
        device, entry.optionalU32(Nldev.MRN), bytes, entry.optionalU32(Nldev.PDN), owner(entry));
  }

  private Owner owner(Attributes entry) {
    if (entry.has(Nldev.KERN_NAME)) {
      return modules.computeIfAbsent(entry.string(), Owner::kernel);
    }
    int thread = entry.has(Nldev.PID) ? entry.u31() : 0;
    // Older kernels send 0 for a thread that the reader cannot see.
    return thread == 0 ? Owner.unknown() : threads.computeIfAbsent(thread, processes::apply);
  }

  private static Optional<CmAddress> address(Attributes entry, int type) {
    return Optional.ofNullable(entry.has(type) ? address(entry) : null);
  }

  /** Decodes a {@code sockaddr}. Returns null if the family is not one that rdma_cm has today. */
  private static @Nullable CmAddress address(Attributes attribute) {
    return switch (attribute.struct(2).getShort(0)) {
      case AF_INET -> {
        ByteBuffer in = attribute.struct(8).order(ByteOrder.BIG_ENDIAN);
        long mapped = 0xffff_0000_0000L | Integer.toUnsignedLong(in.getInt(4));
        yield new CmAddress(Family.IPV4, new Gid(0, mapped), in.getChar(2), 0);
      }
      case AF_INET6 -> {
        ByteBuffer in = attribute.struct(28);
        int scope = in.getInt(24);
        in.order(ByteOrder.BIG_ENDIAN);
        yield new CmAddress(
            Family.IPV6, new Gid(in.getLong(8), in.getLong(16)), in.getChar(2), scope);
      }
      case AF_IB -> {
        ByteBuffer in = attribute.struct(32).order(ByteOrder.BIG_ENDIAN);
        yield new CmAddress(
            Family.IB, new Gid(in.getLong(8), in.getLong(16)), in.getLong(24), in.getChar(2));
      }
      default -> null;
    };
  }
}
