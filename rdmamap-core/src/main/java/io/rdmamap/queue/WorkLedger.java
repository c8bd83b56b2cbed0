package io.rdmamap.queue;

import java.util.Optional;

/** The public methods that send and receive ledgers share. */
abstract class WorkLedger {
  final WorkQueue queue;

  WorkLedger(WorkQueue queue) {
    this.queue = queue;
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
