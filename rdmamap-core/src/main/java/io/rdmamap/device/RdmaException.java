package io.rdmamap.device;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A question could not be answered at all. The message names the cause, in words for a user. */
public class RdmaException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Problem.Kind kind;

  /** Creates an exception whose message names the cause. */
  public RdmaException(String message) {
    super(message);
    this.kind = Problem.Kind.FAILED;
  }

  /** Creates an exception whose message names the cause, with the failure behind it. */
  public RdmaException(String message, @Nullable Throwable cause) {
    this(Problem.Kind.FAILED, message, cause);
  }

  /** Creates an exception that also tells programs the cause. */
  public RdmaException(Problem.Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = requireNonNull(kind);
  }

  /** Returns the cause, for programs. */
  public Problem.Kind kind() {
    return kind;
  }
}
