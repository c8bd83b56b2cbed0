package io.rdmamap.it.kernel;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import io.rdmamap.device.GidEntry;
import java.util.Arrays;
import java.util.OptionalInt;

/**
 * A real RC queue pair that is connected to itself and posts empty RDMA writes. It calls libibverbs
 * through JNA, so the tests need no C compiler. The offsets are those of verbs.h on 64-bit Linux.
 */
final class LoopbackQueuePair implements AutoCloseable {
  private static final NativeLibrary VERBS = NativeLibrary.getInstance("libibverbs.so.1");

  // Slots of ibv_context_ops, through which the header's inline functions call.
  private static final int POLL_CQ = 11;
  private static final int POST_SEND = 25;

  private final Pointer context;
  private final Pointer pd;
  private final Pointer cq;
  private final Pointer qp;

  LoopbackQueuePair(String device, GidEntry gid, int cqDepth, int sendDepth) {
    Pointer list = pointer("ibv_get_device_list", Pointer.NULL);
    Pointer found =
        Arrays.stream(list.getPointerArray(0))
            .filter(each -> pointer("ibv_get_device_name", each).getString(0).equals(device))
            .findAny()
            .orElseThrow();
    context = pointer("ibv_open_device", found);
    VERBS.getFunction("ibv_free_device_list").invokeVoid(new Object[] {list});
    pd = pointer("ibv_alloc_pd", context);
    cq = pointer("ibv_create_cq", context, cqDepth, Pointer.NULL, Pointer.NULL, 0);
    try (Memory init = zeros(64)) {
      init.setPointer(8, cq); // send_cq
      init.setPointer(16, cq); // recv_cq
      init.write(32, new int[] {sendDepth, 1, 1, 1, 0, 2}, 0, 6); // cap, then IBV_QPT_RC
      qp = pointer("ibv_create_qp", pd, init);
    }
    try (Memory attr = zeros(144)) {
      attr.setInt(8, 3); // path_mtu: 1024
      attr.setInt(28, number()); // dest_qp_num
      attr.setInt(32, 2); // qp_access_flags: remote write
      attr.write(56, gid.gid().toByteArray(), 0, 16); // grh.dgid
      attr.write(76, new byte[] {(byte) gid.index(), 1}, 0, 2); // sgid_index, hop_limit
      attr.write(85, new byte[] {1, 1}, 0, 2); // is_global, port_num
      // max_rd_atomic, max_dest_rd_atomic, min_rnr_timer, port_num, timeout, retry_cnt, rnr_retry
      attr.write(126, new byte[] {1, 1, 12, 1, 20, 7, 7}, 0, 7);
      // Each mask has the attributes that ibv_modify_qp(3) requires for that step of an RC QP.
      move(attr, 1, 0x39);
      move(attr, 2, 0x129181);
      move(attr, 3, 0x12e01);
    }
  }

  int number() {
    return qp.getInt(52);
  }

  /** The depth that the driver granted. */
  int cqDepth() {
    return cq.getInt(28);
  }

  void post(boolean signalled) {
    try (Memory request = zeros(128);
        Memory rejected = zeros(8)) {
      request.setInt(32, signalled ? 2 : 0); // send_flags; the opcode 0 is an RDMA write
      int errno = operation(POST_SEND).invokeInt(new Object[] {qp, request, rejected});
      checkState(errno == 0, "ibv_post_send: error %s", errno);
    }
  }

  /** Returns the status of one completion, 0 for success, if there is one. */
  OptionalInt poll() {
    try (Memory completion = zeros(48)) {
      int count = operation(POLL_CQ).invokeInt(new Object[] {cq, 1, completion});
      checkState(count >= 0, "ibv_poll_cq failed");
      return count == 0 ? OptionalInt.empty() : OptionalInt.of(completion.getInt(8));
    }
  }

  void moveToError() {
    try (Memory attr = zeros(144)) {
      move(attr, 6, 1);
    }
  }

  @Override
  public void close() {
    call("ibv_destroy_qp", qp);
    call("ibv_destroy_cq", cq);
    call("ibv_dealloc_pd", pd);
    call("ibv_close_device", context);
  }

  private void move(Memory attr, int state, int mask) {
    attr.setInt(0, state);
    call("ibv_modify_qp", qp, attr, mask);
  }

  private Function operation(int slot) {
    return Function.getFunction(context.getPointer(8 + 8L * slot));
  }

  private static void call(String name, Object... arguments) {
    int errno = VERBS.getFunction(name).invokeInt(arguments);
    checkState(errno == 0, "%s: error %s", name, errno);
  }

  private static Pointer pointer(String name, Object... arguments) {
    return requireNonNull(VERBS.getFunction(name).invokePointer(arguments), name + " failed");
  }

  private static Memory zeros(int bytes) {
    var memory = new Memory(bytes);
    memory.clear();
    return memory;
  }
}
