package io.rdmamap.queue;

/**
 * The accounts of one receive queue, from {@link CqLedger#receiveQueue}. Thread-safe and
 * allocation-free.
 */
public final class ReceiveLedger extends WorkLedger implements AutoCloseable {
  ReceiveLedger(CqLedger cq, String name, int depth) {
    super(cq, "receive queue", name, depth);
  }

  /** Returns what {@link #tryPost} would answer now, and records nothing. */
  public Admission check(int count) {
    synchronized (lock) {
      return check(count, true, Admission.RECEIVE_QUEUE_FULL);
    }
  }

  /** Records receives if all of them fit. Post them only if the answer is {@link Admission#OK}. */
  public Admission tryPost(int count) {
    synchronized (lock) {
      return tryPost(count, true, Admission.RECEIVE_QUEUE_FULL);
    }
  }

  /**
   * Records polled completions, whatever their status.
   *
   * @throws IllegalStateException if fewer receives are outstanding
   */
  public void completed(int count) {
    synchronized (lock) {
      releaseOldest(count);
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
}
