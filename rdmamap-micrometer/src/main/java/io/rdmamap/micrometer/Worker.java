package io.rdmamap.micrometer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * Reads one source on another thread, since a read that is stuck in a driver cannot be interrupted.
 * A source that hangs costs one thread and one wait, however long it hangs.
 */
final class Worker {
  private final Source source;
  private boolean busy;
  private boolean closed;

  Worker(Source source) {
    this.source = source;
  }

  /** A read that has begun; the name is what a problem calls it. */
  record Read(String name, Future<Readout> result) {
    /** Waits until the time limit, counted from {@code startNanos}, is over. */
    Readout await(long startNanos, Duration limit) {
      try {
        long left = limit.toNanos() - (System.nanoTime() - startNanos);
        return requireNonNull(Uninterruptibles.getUninterruptibly(result, left, NANOSECONDS));
      } catch (TimeoutException e) {
        return Readout.failure(name, "no answer within " + limit.toMillis() + " ms");
      } catch (ExecutionException e) {
        return Readout.failure(name, e.getCause() != null ? e.getCause() : e);
      }
    }
  }

  synchronized Read start(String name, Executor executor) {
    if (busy) {
      return new Read(
          name,
          CompletableFuture.completedFuture(
              Readout.failure(name, "an earlier read has still not returned")));
    }
    Future<Readout> result = CompletableFuture.supplyAsync(this::read, executor);
    busy = true;
    return new Read(name, result);
  }

  synchronized boolean isBusy() {
    return busy;
  }

  private Readout read() {
    try {
      Readout readout = new Readout();
      source.read(readout);
      return readout;
    } finally {
      finish();
    }
  }

  private synchronized void finish() {
    busy = false;
    if (closed) {
      source.close();
    }
  }

  /** Closes the source now, or when the read in progress returns. */
  synchronized void close() {
    closed = true;
    if (!busy) {
      source.close();
    }
  }
}
