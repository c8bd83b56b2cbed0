package io.rdmamap.it.kernel;

import static com.google.common.base.Preconditions.checkState;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import io.rdmamap.netlink.PortSpace;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Real rdma_cm listeners of this process, by the hundred, through librdmacm. That library keeps
 * rxe1 open until the JVM ends, so no later test can delete it.
 */
final class CmListeners implements AutoCloseable {
  private static final NativeLibrary CM = NativeLibrary.getInstance("librdmacm.so.1");

  private final Pointer channel =
      CM.getFunction("rdma_create_event_channel").invokePointer(new Object[0]);
  private final Deque<Pointer> ids = new ArrayDeque<>();

  /** Listens on a port of rxe1's address. */
  void add(int port) {
    try (var id = new Memory(8);
        var address = new Memory(16)) {
      call("rdma_create_id", channel, id, Pointer.NULL, PortSpace.TCP.code());
      ids.add(id.getPointer(0));
      address.clear();
      address.setShort(0, (short) 2); // AF_INET
      address.write(2, new byte[] {(byte) (port >> 8), (byte) port, (byte) 192, 0, 2, 2}, 0, 6);
      call("rdma_bind_addr", ids.getLast(), address);
      call("rdma_listen", ids.getLast(), 1);
    }
  }

  void removeOldest() {
    call("rdma_destroy_id", ids.remove());
  }

  @Override
  public void close() {
    while (!ids.isEmpty()) {
      removeOldest();
    }
    CM.getFunction("rdma_destroy_event_channel").invokeVoid(new Object[] {channel});
  }

  private static void call(String name, Object... arguments) {
    checkState(CM.getFunction(name).invokeInt(arguments) == 0, "%s failed", name);
  }
}
