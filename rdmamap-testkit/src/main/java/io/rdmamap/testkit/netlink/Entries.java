package io.rdmamap.testkit.netlink;

import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.internal.nldev.Nldev;

/** Writes the attributes of each kind of resource, in the kernel's order. */
final class Entries {
  interface Writer<T> {
    void write(Message out, long id, T resource);
  }

  private Entries() {}

  static void connection(Message out, long id, Connection connection) {
    out.u32(Nldev.PORT_INDEX, connection.port()).u32(Nldev.LQPN, connection.qpNumber());
    connection.qpType().ifPresent(type -> out.u8(Nldev.TYPE, type.code()));
    out.u32(Nldev.PS, connection.portSpace().code()).u8(Nldev.STATE, connection.state().code());
    connection.source().ifPresent(address -> out.address(Nldev.SRC_ADDR, address));
    connection.destination().ifPresent(address -> out.address(Nldev.DST_ADDR, address));
    owner(out.u32(Nldev.CM_IDN, id), connection.owner());
  }

  static void queuePair(Message out, long unused, QueuePair pair) {
    out.u32(Nldev.PORT_INDEX, pair.port())
        .u32(Nldev.LQPN, pair.number())
        .u32(Nldev.PDN, pair.protectionDomain());
    owner(out, pair.owner());
    out.u32(Nldev.RQPN, pair.remoteNumber())
        .u32(Nldev.RQ_PSN, pair.receivePsn())
        .u32(Nldev.SQ_PSN, pair.sendPsn())
        .u8(Nldev.TYPE, pair.type().code())
        .u8(Nldev.STATE, pair.state().code());
  }

  static void completionQueue(Message out, long id, CompletionQueue queue) {
    out.u32(Nldev.CQE, queue.depth());
    queue.users().ifPresent(users -> out.u64(Nldev.USECNT, users));
    owner(out.u32(Nldev.CQN, id).u32(Nldev.CTXN, queue.context()), queue.owner());
  }

  static void memoryRegion(Message out, long id, MemoryRegion region) {
    out.u64(Nldev.MRLEN, region.bytes())
        .u32(Nldev.MRN, id)
        .u32(Nldev.PDN, region.protectionDomain());
    owner(out, region.owner());
  }

  private static void owner(Message out, Owner owner) {
    out.u32(Nldev.PID, owner.threadId());
    owner.kernelModule().ifPresent(module -> out.string(Nldev.KERN_NAME, module));
  }
}
