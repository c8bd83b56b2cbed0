package io.rdmamap.netlink;

import io.rdmamap.device.RdmaException;
import org.jspecify.annotations.Nullable;

/** One request was refused, timed out or got a reply that makes no sense. Others may succeed. */
final class RequestFailure extends RdmaException {
  private static final long serialVersionUID = 1L;

  private final int errno;

  RequestFailure(String message, @Nullable Throwable cause) {
    this(message, cause, 0);
  }

  private RequestFailure(String message, @Nullable Throwable cause, int errno) {
    super(message, cause);
    this.errno = errno;
  }

  static RequestFailure malformed(String detail) {
    return new RequestFailure("malformed netlink reply: " + detail, null);
  }

  static RequestFailure refused(int errno) {
    return new RequestFailure("the kernel answered " + Errno.describe(errno), null, errno);
  }

  String detail() {
    return String.valueOf(getMessage());
  }

  /** The kernel's error number, or 0 if the kernel gave none. */
  int errno() {
    return errno;
  }
}
