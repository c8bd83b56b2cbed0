package io.rdmamap.queue;

import java.util.Optional;

/**
 * The accounts of one receive queue, from {@link CqLedger#receiveQueue}. Thread-safe and
 * allocation-free.
 */
public final class ReceiveLedger implements AutoCloseable {
  private final WorkQueue queue;

  ReceiveLedger(WorkQueue queue) {
    this.queue = queue;
  }

  /** Returns what {@link #tryPost} would answer now, and records nothing. */
  public Admission check(int count) {
    synchronized (queue.lock) {
      return queue.check(count, true, Admission.RECEIVE_QUEUE_FULL);
    }
  }

  /** Records receives if all of them fit. Post them only if the answer is {@link Admission#OK}. */
  public Admission tryPost(int count) {
    synchronized (queue.lock) {
      return queue.tryPost(count, true, Admission.RECEIVE_QUEUE_FULL);
    }
  }

  /**
   * Records polled completions, whatever their status.
   *
   * @throws IllegalStateException if fewer receives are outstanding
   */
  public void completed(int count) {
    synchronized (queue.lock) {
      queue.releaseOldest(count);
    }
  }

  /**
   * Takes back receives that the ledger admitted but the verbs call rejected.
   *
   * @throws IllegalStateException if fewer are outstanding
   */
  public void cancel(int count) {
    completed(count);
  }

  /** The slots that the queue has. */
  public int depth() {
    return queue.depth;
  }

  /** The requests posted and not yet known to have ended. */
  public int outstanding() {
    synchronized (queue.lock) {
      return queue.outstanding;
    }
  }

  /** The most that {@link #outstanding} has been. */
  public int highWaterMark() {
    synchronized (queue.lock) {
      return queue.highWaterMark;
    }
  }

  /** How often {@code tryPost} has refused. */
  public long refusals() {
    synchronized (queue.lock) {
      return queue.refusals;
    }
  }

  /** Explains the latest refusal by {@code tryPost}, with the numbers of that moment. Allocates. */
  public Optional<String> lastRefusal() {
    synchronized (queue.lock) {
      return queue.lastRefusal();
    }
  }

  /**
   * Forgets all outstanding work. Call it once the queue pair has been reset or drained, and its
   * completions have been polled.
   */
  public void reset() {
    synchronized (queue.lock) {
      queue.set(0, false);
    }
  }

  /** As {@link #reset}, for a destroyed queue pair: later posts throw IllegalStateException. */
  @Override
  public void close() {
    synchronized (queue.lock) {
      queue.close();
    }
  }

  @Override
  public String toString() {
    return queue.toString();
  }
}
