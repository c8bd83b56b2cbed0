package io.rdmamap.internal.deadline;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;

/**
 * A read missed its deadline. The kind is {@code TIMED_OUT} only if the read itself is to blame.
 */
public final class NoAnswerException extends RdmaException {
  private static final long serialVersionUID = 1L;

  NoAnswerException(Problem.Kind kind, String message) {
    super(kind, message, null);
  }

  /** Returns the problem of whatever the read was about. */
  public Problem at(String path) {
    return Problem.of(kind(), path, String.valueOf(getMessage()));
  }
}
