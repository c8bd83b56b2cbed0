package io.rdmamap.internal.call;

import java.io.IOException;

/** A call was not made, because an earlier one to the same place has not returned. */
public final class StuckException extends IOException {
  private static final long serialVersionUID = 1L;

  /** How every such message begins, which is all that a capture keeps of the failure. */
  public static final String NO_ANSWER = "no answer within ";

  public StuckException(long limitMillis) {
    super(NO_ANSWER + limitMillis + " ms");
  }
}
