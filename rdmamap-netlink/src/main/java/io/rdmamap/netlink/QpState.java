package io.rdmamap.netlink;

import com.google.common.collect.ImmutableList;

/**
 * A queue pair's state. A code that a later kernel adds passes through, so compare with {@code
 * equals}.
 */
public final class QpState extends KernelCode {
  /** New or reset. */
  public static final QpState RESET = new QpState(0, "RESET");

  /** Receives may be posted. */
  public static final QpState INIT = new QpState(1, "INIT");

  /** Ready to receive. */
  public static final QpState RTR = new QpState(2, "RTR");

  /** Ready to send: the working state. */
  public static final QpState RTS = new QpState(3, "RTS");

  /** The send queue is draining or drained. */
  public static final QpState SQD = new QpState(4, "SQD");

  /** A send failed; receiving still works. */
  public static final QpState SQE = new QpState(5, "SQE");

  /** Failed or disconnected; all work is flushed. */
  public static final QpState ERR = new QpState(6, "ERR");

  private static final ImmutableList<QpState> KNOWN =
      ImmutableList.of(RESET, INIT, RTR, RTS, SQD, SQE, ERR);

  private QpState(int code, String name) {
    super(code, name);
  }

  /** Returns the constant with the kernel's code, or a value named like {@code UNKNOWN_42}. */
  public static QpState of(int code) {
    return withCode(KNOWN, code, QpState::new);
  }

  /** Returns the constants, in the order of their codes. */
  public static ImmutableList<QpState> known() {
    return KNOWN;
  }
}
