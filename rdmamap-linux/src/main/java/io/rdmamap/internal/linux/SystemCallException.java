package io.rdmamap.internal.linux;

import java.io.IOException;

/** The kernel refused a call. The message is {@link Errno#describe}'s. */
public final class SystemCallException extends IOException {
  private static final long serialVersionUID = 1L;

  private final int errno;

  public SystemCallException(int errno) {
    super(Errno.describe(errno));
    this.errno = errno;
  }

  public int errno() {
    return errno;
  }
}
