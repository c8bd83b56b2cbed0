package io.rdmamap.internal.call;

import io.rdmamap.device.RdmaException;

/**
 * Tells a watcher where to look before its next turn. The netlink module has one for the kernel. A
 * push is only a hint: the watcher reads the host to learn what changed, if anything did.
 */
public interface PushSource {
  /**
   * Starts pushing. Whatever happens after this returns reaches the receiver, on any thread.
   *
   * @throws RdmaException if there can be no pushes
   */
  Subscription subscribe(Receiver receiver);

  /** Takes pushes. Thread-safe, and no method waits. */
  interface Receiver {
    /** An RDMA device came, went, took this name or changed otherwise. */
    void device(String name);

    /** A netdev came, went or took this name, or its link or addresses changed. */
    void netdev(String name);

    /** Pushes were lost, so anything may have changed. */
    void overflow();

    /** Some or all pushes have stopped for good. */
    void failed(RdmaException cause);
  }

  /** Pushes in progress. */
  interface Subscription extends AutoCloseable {
    /** Stops them, and frees what they held. */
    @Override
    void close();
  }
}
