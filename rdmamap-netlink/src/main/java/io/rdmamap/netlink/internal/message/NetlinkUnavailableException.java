package io.rdmamap.netlink.internal.message;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import org.jspecify.annotations.Nullable;

/** RDMA netlink cannot be used for this host. Everything that reads sysfs still works. */
public final class NetlinkUnavailableException extends RdmaException {
  private static final long serialVersionUID = 1L;

  public NetlinkUnavailableException(String message) {
    this(Problem.Kind.UNSUPPORTED, message, null);
  }

  public NetlinkUnavailableException(Problem.Kind kind, String message, @Nullable Throwable cause) {
    super(kind, "RDMA netlink is unavailable: " + message, cause);
  }
}
