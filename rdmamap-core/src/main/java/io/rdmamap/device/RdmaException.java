package io.rdmamap.device;

import org.jspecify.annotations.Nullable;

/** A question could not be answered at all. The message names the cause, in words for a user. */
public class RdmaException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception whose message names the cause. */
  public RdmaException(String message) {
    super(message);
  }

  /** Creates an exception whose message names the cause, with the failure behind it. */
  public RdmaException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
