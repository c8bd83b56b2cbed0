package io.rdmamap.netlink;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.rdmamap.netlink.internal.message.Conversation;
import io.rdmamap.netlink.internal.reader.KernelView;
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

  /** A socket, which opens when it is first used, and what it has learnt of the devices. */
  record Session(Conversation conversation, KernelView view) {}

  private final Supplier<Session> factory;
  private final BlockingQueue<Session> idle = new ArrayBlockingQueue<>(1);
  private volatile boolean closed;

  Sessions(Supplier<Session> factory) {
    this.factory = factory;
    idle.add(factory.get());
  }

  <T> T use(Function<Session, T> call) {
    checkState(!closed, "the netlink client is closed");
    Session lent = awaitTurn();
    Session session = lent != null ? lent : factory.get();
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

  private @Nullable Session awaitTurn() {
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
    Session session = idle.poll();
    if (session != null) {
      session.conversation().close();
    }
  }
}
