package io.rdmamap.netlink;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lends one socket to calls in turn. The kernel answers on the asking thread, so a call can be
 * stuck in a driver for minutes: one that has waited in vain uses a socket of its own. Thread-safe.
 */
final class Sessions {
  private static final long PATIENCE_MILLIS = 50;

  private final Supplier<KernelView> factory;
  private final BlockingQueue<KernelView> idle = new ArrayBlockingQueue<>(1);
  private volatile boolean closed;

  Sessions(Supplier<KernelView> factory) {
    this.factory = factory;
    idle.add(factory.get());
  }

  <T> T use(Function<KernelView, T> call) {
    checkState(!closed, "the netlink client is closed");
    KernelView lent = awaitTurn();
    KernelView session = lent != null ? lent : factory.get();
    try {
      return call.apply(session);
    } finally {
      if (!idle.offer(session)) {
        session.conversation().close();
      } else if (closed) {
        close();
      }
    }
  }

  private @Nullable KernelView awaitTurn() {
    try {
      return idle.poll(PATIENCE_MILLIS, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return idle.poll();
    }
  }

  /** Closes the socket, or leaves that to the call that has it. */
  void close() {
    closed = true;
    KernelView session = idle.poll();
    if (session != null) {
      session.conversation().close();
    }
  }
}
