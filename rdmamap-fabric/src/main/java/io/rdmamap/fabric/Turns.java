package io.rdmamap.fabric;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rdmamap.Deadline;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.MadTransport;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Gives a transport to one thread at a time. Every wait for it ends at an interrupt or a deadline.
 */
final class Turns {
  /** A deadline refuses a name while a read of that name is stuck, so no two closings share one. */
  private static final AtomicLong CLOSINGS = new AtomicLong();

  private final MadTransport transport;
  private final Optional<Deadline> deadline;
  private final ReentrantLock lock = new ReentrantLock(true);
  private final AtomicBoolean released = new AtomicBoolean();
  private volatile boolean closed;

  Turns(MadTransport transport, Optional<Deadline> deadline) {
    this.transport = transport;
    this.deadline = deadline;
  }

  <T> T take(Supplier<T> call) {
    try {
      await();
      try {
        checkState(!closed, "this Fabric is closed");
        return call.get();
      } finally {
        lock.unlock();
      }
    } finally {
      releaseIfClosed();
    }
  }

  /** If the call in progress outlasts the wait, it closes the transport as it leaves. */
  void close() {
    closed = true;
    try {
      await();
      lock.unlock();
    } catch (RdmaException busy) {
      // The call may have left meanwhile, so the try below is still needed.
    }
    releaseIfClosed();
  }

  private void await() {
    long limit = deadline.map(it -> it.limit().toNanos()).orElse(Long.MAX_VALUE);
    try {
      if (!lock.tryLock(limit, NANOSECONDS)) {
        throw new RdmaException(
            Problem.Kind.TIMED_OUT,
            "another call was still using this Fabric after " + NANOSECONDS.toMillis(limit) + " ms",
            null);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RdmaException("interrupted while waiting to ask the fabric", e);
    }
  }

  /** The last to leave closes the transport. No call can start by then, so it needs no lock. */
  private void releaseIfClosed() {
    if (!closed || lock.hasQueuedThreads() || lock.isLocked() || released.get()) {
      return;
    }
    Supplier<Boolean> release = this::release;
    try {
      var unused =
          deadline
              .map(it -> it.start("umad nodes " + CLOSINGS.incrementAndGet(), release))
              .orElse(release)
              .get();
    } catch (RdmaException late) {
      // The nodes close when a hung adapter answers. This acts only if no thread took the task.
      release();
    }
  }

  private boolean release() {
    boolean first = !released.getAndSet(true);
    if (first) {
      transport.close();
    }
    return first;
  }
}
