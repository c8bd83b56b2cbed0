package io.rdmamap.testkit.netlink;

import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.QueuePair;

/** Writes the attributes of each kind of resource, in the kernel's order. */
final class Entries {
  private Entries() {}

  static void connection(Message out, Connection connection) {
    out.u32(Attribute.PORT_INDEX, connection.port()).u32(Attribute.LQPN, connection.qpNumber());
    connection.qpType().ifPresent(type -> out.u8(Attribute.TYPE, type.code()));
    out.u32(Attribute.PS, connection.portSpace().code())
        .u8(Attribute.STATE, connection.state().code());
    connection.source().ifPresent(address -> out.address(Attribute.SRC_ADDR, address));
    connection.destination().ifPresent(address -> out.address(Attribute.DST_ADDR, address));
    owner(out.u32(Attribute.CM_IDN, connection.id()), connection.owner());
  }

  static void queuePair(Message out, QueuePair pair) {
    out.u32(Attribute.PORT_INDEX, pair.port())
        .u32(Attribute.LQPN, pair.number())
        .u32(Attribute.PDN, pair.protectionDomain());
    owner(out, pair.owner());
    out.u32(Attribute.RQPN, pair.remoteNumber())
        .u32(Attribute.RQ_PSN, pair.receivePsn())
        .u32(Attribute.SQ_PSN, pair.sendPsn())
        .u8(Attribute.TYPE, pair.type().code())
        .u8(Attribute.STATE, pair.state().code());
  }

  static void completionQueue(Message out, CompletionQueue queue) {
    out.u32(Attribute.CQE, queue.depth());
    queue.users().ifPresent(users -> out.u64(Attribute.USECNT, users));
    owner(out.u32(Attribute.CQN, queue.id()).u32(Attribute.CTXN, queue.context()), queue.owner());
  }

  static void memoryRegion(Message out, MemoryRegion region) {
    out.u64(Attribute.MRLEN, region.bytes())
        .u32(Attribute.MRN, region.id())
        .u32(Attribute.PDN, region.protectionDomain());
    owner(out, region.owner());
  }

  private static void owner(Message out, Owner owner) {
    out.u32(Attribute.PID, owner.threadId());
    owner.kernelModule().ifPresent(module -> out.string(Attribute.KERN_NAME, module));
  }
}
