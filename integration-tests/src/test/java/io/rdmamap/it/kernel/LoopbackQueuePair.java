package io.rdmamap.it.kernel;

import static com.google.common.base.Preconditions.checkState;
import static io.rdmamap.it.kernel.CLibrary.at;
import static io.rdmamap.it.kernel.CLibrary.zeros;

import io.rdmamap.device.GidEntry;
import io.rdmamap.internal.linux.NativeMemory;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.stream.LongStream;

/**
 * A real RC queue pair that is connected to itself and posts empty RDMA writes. It calls libibverbs
 * directly. The offsets are those of verbs.h on 64-bit Linux.
 */
final class LoopbackQueuePair implements AutoCloseable {
  private static final CLibrary VERBS = new CLibrary("libibverbs.so.1");

  // Slots of ibv_context_ops, through which the header's inline functions call.
  private static final int POLL_CQ = 11;
  private static final int POST_SEND = 25;

  private final long context;
  private final long pd;
  private final long cq;
  private final long qp;

  LoopbackQueuePair(String device, GidEntry gid, int cqDepth, int sendDepth) {
    long list = VERBS.pointer("ibv_get_device_list", 0);
    long found =
        LongStream.iterate(list, slot -> at(slot).getLong() != 0, slot -> slot + Long.BYTES)
            .map(slot -> at(slot).getLong())
            .filter(
                each -> CLibrary.string(VERBS.pointer("ibv_get_device_name", each)).equals(device))
            .findAny()
            .orElseThrow();
    context = VERBS.pointer("ibv_open_device", found);
    VERBS.run("ibv_free_device_list", list);
    pd = VERBS.pointer("ibv_alloc_pd", context);
    cq = VERBS.pointer("ibv_create_cq", context, cqDepth, 0, 0, 0);
    try (NativeMemory init = zeros()) {
      init.bytes().putLong(8, cq).putLong(16, cq); // send_cq, recv_cq
      // cap, then IBV_QPT_RC
      init.bytes().position(32).asIntBuffer().put(new int[] {sendDepth, 1, 1, 1, 0, 2});
      qp = VERBS.pointer("ibv_create_qp", pd, init.address());
    }
    try (NativeMemory attr = zeros()) {
      ByteBuffer fields = attr.bytes();
      fields.putInt(8, 3); // path_mtu: 1024
      fields.putInt(28, number()); // dest_qp_num
      fields.putInt(32, 2); // qp_access_flags: remote write
      fields.put(56, gid.gid().toByteArray()); // grh.dgid
      fields.put(76, new byte[] {(byte) gid.index(), 1}); // sgid_index, hop_limit
      fields.put(85, new byte[] {1, 1}); // is_global, port_num
      // max_rd_atomic, max_dest_rd_atomic, min_rnr_timer, port_num, timeout, retry_cnt, rnr_retry
      fields.put(126, new byte[] {1, 1, 12, 1, 20, 7, 7});
      // Each mask has the attributes that ibv_modify_qp(3) requires for that step of an RC QP.
      move(attr, 1, 0x39);
      move(attr, 2, 0x129181);
      move(attr, 3, 0x12e01);
    }
  }

  int number() {
    return at(qp + 52).getInt();
  }

  /** The depth that the driver granted. */
  int cqDepth() {
    return at(cq + 28).getInt();
  }

  void post(boolean signalled) {
    try (NativeMemory request = zeros();
        NativeMemory rejected = zeros()) {
      request.bytes().putInt(32, signalled ? 2 : 0); // send_flags; the opcode 0 is an RDMA write
      int errno = operate(POST_SEND, qp, request.address(), rejected.address());
      checkState(errno == 0, "ibv_post_send: error %s", errno);
    }
  }

  /** Returns the status of one completion, 0 for success, if there is one. */
  OptionalInt poll() {
    try (NativeMemory completion = zeros()) {
      int count = operate(POLL_CQ, cq, 1, completion.address());
      checkState(count >= 0, "ibv_poll_cq failed");
      return count == 0 ? OptionalInt.empty() : OptionalInt.of(completion.bytes().getInt(8));
    }
  }

  void moveToError() {
    try (NativeMemory attr = zeros()) {
      move(attr, 6, 1);
    }
  }

  @Override
  public void close() {
    VERBS.call("ibv_destroy_qp", qp);
    VERBS.call("ibv_destroy_cq", cq);
    VERBS.call("ibv_dealloc_pd", pd);
    VERBS.call("ibv_close_device", context);
  }

  private void move(NativeMemory attr, int state, int mask) {
    attr.bytes().putInt(0, state);
    VERBS.call("ibv_modify_qp", qp, attr.address(), mask);
  }

  private int operate(int slot, long... arguments) {
    return (int) CLibrary.callAt(at(context + 8 + 8L * slot).getLong(), arguments);
  }
}
