package io.rdmamap.examples;

import io.rdmamap.queue.Admission;
import io.rdmamap.queue.CqLedger;
import io.rdmamap.queue.SendLedger;

/** Sends as fast as a queue pair allows, and never overruns its completion queue. */
public final class PacedSender {
  /** The two calls that this needs from a verbs binding. */
  public interface Verbs {
    void postSend(boolean signalled);

    /** Returns whether it found a successful completion. */
    boolean pollSend();
  }

  private PacedSender() {}

  /** Returns the ledger, whose high-water mark shows the depth that was needed. */
  public static CqLedger send(Verbs verbs, int messages, int cqDepth, int sendDepth) {
    CqLedger cq = CqLedger.create("main", cqDepth);
    SendLedger sends = cq.sendQueue("qp 17", sendDepth);
    for (int sent = 0; sent < messages; ) {
      boolean signalled = sent == messages - 1 || sends.check(1, false) == Admission.MUST_SIGNAL;
      if (sends.tryPost(signalled).isOk()) {
        verbs.postSend(signalled);
        sent++;
      } else if (verbs.pollSend()) {
        sends.completed();
      }
    }
    while (sends.outstanding() > 0) {
      if (verbs.pollSend()) {
        sends.completed();
      }
    }
    return cq;
  }
}
