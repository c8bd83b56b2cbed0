package io.rdmamap.queue;

/**
 * The accounts of one send queue, from {@link CqLedger#sendQueue}.
 *
 * <p>An unsignalled send is admitted only if a signalled one could follow it, and that room is
 * kept, so a queue never fills with sends that nothing will free.
 *
 * <p>Thread-safe and allocation-free. The ledger must hear of sends in the order in which the queue
 * gets them: threads that share a queue pair hold one lock across {@code tryPost} and the post.
 */
public final class SendLedger extends WorkLedger implements AutoCloseable {
  /** Whether each outstanding send is signalled: a ring that starts at {@link #oldest}. */
  private final boolean[] signalled;

  private int oldest;

  SendLedger(CqLedger cq, String name, int depth) {
    super(cq, "send queue", name, depth);
    this.signalled = new boolean[depth];
  }

  /** Returns what {@link #tryPost(int, boolean)} would answer now, and records nothing. */
  public Admission check(int count, boolean lastSignalled) {
    synchronized (lock) {
      return check(count, lastSignalled, Admission.SEND_QUEUE_FULL);
    }
  }

  /** Records one send if it fits. Post it only if the answer is {@link Admission#OK}. */
  public Admission tryPost(boolean signalled) {
    return tryPost(1, signalled);
  }

  /** Records a chain of sends, of which only the last may be signalled, if all of it fits. */
  public Admission tryPost(int count, boolean lastSignalled) {
    synchronized (lock) {
      int first = outstanding;
      Admission answer = tryPost(count, lastSignalled, Admission.SEND_QUEUE_FULL);
      if (answer.isOk()) {
        for (int i = 0; i < count; i++) {
          signalled[slot(first + i)] = lastSignalled && i == count - 1;
        }
      }
      return answer;
    }
  }

  /**
   * Records a successful completion, which ends the oldest signalled send and the unsignalled ones
   * before it.
   *
   * @return the number of sends that ended, whose buffers are free again
   * @throws IllegalStateException if no signalled send is outstanding
   */
  public int completed() {
    synchronized (lock) {
      for (int i = 0; i < outstanding; i++) {
        if (signalled[slot(i)]) {
          release(i + 1);
          return i + 1;
        }
      }
      throw new IllegalStateException("no signalled send can have completed on " + this);
    }
  }

  /**
   * Records a completion with an error status, a flush included. It frees one slot. Unsignalled
   * sends that succeeded before the failure leave no trace, and stay counted until {@link #reset}.
   *
   * @throws IllegalStateException if no send is outstanding
   */
  public void failed() {
    synchronized (lock) {
      release(1);
    }
  }

  /**
   * Takes back the newest sends, which the ledger admitted but the verbs call rejected.
   *
   * @throws IllegalStateException if fewer are outstanding
   */
  public void cancel(int count) {
    synchronized (lock) {
      checkOutstanding(count);
      int left = outstanding - count;
      set(left, left > 0 && !signalled[slot(left - 1)]);
    }
  }

  private void release(int count) {
    releaseOldest(count);
    oldest = slot(count);
  }

  private int slot(int age) {
    int slot = oldest + age;
    return slot < signalled.length ? slot : slot - signalled.length;
  }
}
