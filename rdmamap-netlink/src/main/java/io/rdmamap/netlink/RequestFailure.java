package io.rdmamap.netlink;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.linux.Errno;
import org.jspecify.annotations.Nullable;

/** One request was refused, timed out or got a reply that makes no sense. Others may succeed. */
final class RequestFailure extends RdmaException {
  private static final long serialVersionUID = 1L;

  private final int errno;

  RequestFailure(String message, @Nullable Throwable cause) {
    this(cause == null ? Problem.Kind.FAILED : Failures.kindOf(cause), message, cause, 0);
  }

  private RequestFailure(Problem.Kind kind, String message, @Nullable Throwable cause, int errno) {
    super(kind, message, cause);
    this.errno = errno;
  }

  static RequestFailure malformed(String detail) {
    return new RequestFailure(
        Problem.Kind.MALFORMED, "malformed netlink reply: " + detail, null, 0);
  }

  static RequestFailure refused(int errno) {
    return new RequestFailure(
        Errno.kindOf(errno), "the kernel answered " + Errno.describe(errno), null, errno);
  }

  String detail() {
    return String.valueOf(getMessage());
  }

  /** The kernel's error number, or 0 if the kernel gave none. */
  int errno() {
    return errno;
  }
}
