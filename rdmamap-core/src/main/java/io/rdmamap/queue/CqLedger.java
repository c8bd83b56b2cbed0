package io.rdmamap.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkNotNull;

/**
 * Counts the work that can end in one completion queue, so that an application never posts more
 * than the queue holds. It calls no verbs, and so suits any binding.
 *
 * <pre>{@code
 * CqLedger cq = CqLedger.create("cq", 256);
 * SendLedger sends = cq.sendQueue("qp 17", 128);
 * if (sends.tryPost(signalled).isOk()) postSend(...);
 * // for each successful send completion polled:
 * sends.completed();
 * }</pre>
 *
 * <p>Every outstanding request reserves an entry, signalled or not, because a queue pair that fails
 * flushes them all into the completion queue.
 *
 * <p>Thread-safe: a completion queue and its work queues share one lock. Checking, posting and
 * completing take constant time per request and allocate nothing.
 */
public final class CqLedger {
  final Object lock = new Object();

  private final String name;
  private final int depth;
  private int reserved;
  private int highWaterMark;

  private CqLedger(String name, int depth) {
    this.name = name;
    this.depth = depth;
  }

  /**
   * Returns an empty ledger.
   *
   * @param name what explanations call this queue
   * @param depth its entries: the {@code cqe} that creating the queue gave back
   */
  public static CqLedger create(String name, int depth) {
    checkArgument(depth > 0, "the depth of a completion queue must be positive, not %s", depth);
    return new CqLedger(checkNotNull(name), depth);
  }

  /**
   * Adds a send queue that completes here. It takes one byte of memory per slot.
   *
   * @param depth the queue pair's {@code max_send_wr}, at most 2<sup>24</sup>
   */
  public SendLedger sendQueue(String name, int depth) {
    return new SendLedger(this, name, depth);
  }

  /**
   * Adds a receive queue that completes here, or a shared receive queue whose queue pairs all do.
   *
   * @param depth the queue pair's {@code max_recv_wr}, at most 2<sup>24</sup>
   */
  public ReceiveLedger receiveQueue(String name, int depth) {
    return new ReceiveLedger(this, name, depth);
  }

  public String name() {
    return name;
  }

  /** The entries that the queue holds. */
  public int depth() {
    return depth;
  }

  /**
   * The entries spoken for: one for each outstanding request, and one for each send queue that
   * still owes a signalled send.
   */
  public int reserved() {
    synchronized (lock) {
      return reserved;
    }
  }

  /** The most that {@link #reserved} has been: the depth that the work so far has needed. */
  public int highWaterMark() {
    synchronized (lock) {
      return highWaterMark;
    }
  }

  /** The caller holds the lock. */
  void reserve(int change) {
    reserved += change;
    highWaterMark = Math.max(highWaterMark, reserved);
  }

  @Override
  public String toString() {
    synchronized (lock) {
      return "CQ " + name + ": " + reserved + " of " + depth + " reserved, peak " + highWaterMark;
    }
  }
}
