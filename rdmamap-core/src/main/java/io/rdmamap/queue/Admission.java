package io.rdmamap.queue;

/** A ledger's answer to whether work may be posted. */
public enum Admission {
  /** The work fits, even if the queue pair later fails and flushes it. */
  OK,
  /** The send queue has too few free slots. Poll for its completions. */
  SEND_QUEUE_FULL,
  /** The receive queue has too few free slots. Poll for its completions. */
  RECEIVE_QUEUE_FULL,
  /** The completion queue could overrun. Poll it; any of its queues' completions makes room. */
  CQ_FULL,
  /**
   * The sends fit only if the last is signalled. Unsignalled, they would leave no room for the
   * signalled send whose completion frees them.
   */
  MUST_SIGNAL;

  /** Whether the work may be posted. */
  public boolean isOk() {
    return this == OK;
  }
}
