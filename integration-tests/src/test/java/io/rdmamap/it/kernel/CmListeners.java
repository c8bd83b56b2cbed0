package io.rdmamap.it.kernel;

import io.rdmamap.internal.linux.NativeMemory;
import io.rdmamap.netlink.PortSpace;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Real rdma_cm listeners of this process, by the hundred, through librdmacm. That library keeps
 * rxe1 open until the JVM ends, so no later test can delete it.
 */
final class CmListeners implements AutoCloseable {
  private static final CLibrary CM = new CLibrary("librdmacm.so.1");

  private final long channel = CM.pointer("rdma_create_event_channel");
  private final Deque<Long> ids = new ArrayDeque<>();

  /** Listens on a port of rxe1's address. */
  void add(int port) {
    try (NativeMemory id = CLibrary.zeros();
        NativeMemory address = CLibrary.zeros()) {
      CM.call("rdma_create_id", channel, id.address(), 0, PortSpace.TCP.code());
      ids.add(id.bytes().getLong(0));
      address.bytes().putShort((short) 2); // AF_INET
      address.bytes().put(new byte[] {(byte) (port >> 8), (byte) port, (byte) 192, 0, 2, 2});
      CM.call("rdma_bind_addr", ids.getLast(), address.address());
      CM.call("rdma_listen", ids.getLast(), 1);
    }
  }

  void removeOldest() {
    CM.call("rdma_destroy_id", ids.remove());
  }

  @Override
  public void close() {
    while (!ids.isEmpty()) {
      removeOldest();
    }
    CM.run("rdma_destroy_event_channel", channel);
  }
}
