package io.rdmamap.netlink;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import org.jspecify.annotations.Nullable;

/** RDMA netlink cannot be used for this host. Everything that reads sysfs still works. */
public final class NetlinkUnavailableException extends RdmaException {
  private static final long serialVersionUID = 1L;

  /** Why not. More reasons may be added. */
  public enum Reason {
    /** The operating system is not Linux. */
    NOT_LINUX,
    /** The running kernel has not loaded its RDMA stack. */
    NO_RDMA,
    /** Native access is denied; or, before JDK 22, JNA is missing or cannot load its library. */
    NO_NATIVE_ACCESS,
    /** The socket could not be opened, as under a seccomp filter or with no descriptor left. */
    NO_SOCKET,
    /** The host's root shows none of the devices that this process's kernel has. */
    OTHER_HOST
  }

  private final Reason reason;

  /** Creates an exception whose message names the cause. */
  public NetlinkUnavailableException(Reason reason, String message, @Nullable Throwable cause) {
    super(
        reason == Reason.NO_SOCKET ? Problem.Kind.FAILED : Problem.Kind.UNSUPPORTED,
        "RDMA netlink is unavailable: " + message,
        cause);
    this.reason = reason;
  }

  /** Why netlink cannot be used. */
  public Reason reason() {
    return reason;
  }
}
