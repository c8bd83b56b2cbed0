package io.rdmamap.netlink.internal.message;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.linux.Errno;
import org.jspecify.annotations.Nullable;

/** One request was refused, timed out or got a reply that makes no sense. Others may succeed. */
public final class QueryFailure extends RdmaException {
  private static final long serialVersionUID = 1L;

  private final int errno;

  public QueryFailure(String message, @Nullable Throwable cause) {
    this(cause == null ? Problem.Kind.FAILED : Failures.kindOf(cause), message, cause, 0);
  }

  private QueryFailure(Problem.Kind kind, String message, @Nullable Throwable cause, int errno) {
    super(kind, message, cause);
    this.errno = errno;
  }

  public static QueryFailure malformed(String detail) {
    return new QueryFailure(Problem.Kind.MALFORMED, "malformed netlink reply: " + detail, null, 0);
  }

  public static QueryFailure refused(int errno) {
    return new QueryFailure(
        Errno.kindOf(errno), "the kernel answered " + Errno.describe(errno), null, errno);
  }

  public String detail() {
    return String.valueOf(getMessage());
  }

  /** The kernel's error number, or 0 if the kernel gave none. */
  public int errno() {
    return errno;
  }
}
