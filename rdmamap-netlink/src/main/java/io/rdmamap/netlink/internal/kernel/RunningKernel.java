package io.rdmamap.netlink.internal.kernel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rdmamap.device.Problem;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.KernelSocket;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.internal.linux.SystemCallException;
import io.rdmamap.netlink.internal.message.NetlinkSocket;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The running kernel. No native code is touched until it is known that a socket is of use. */
public record RunningKernel(String os, Path root) implements NetlinkSource {
  /** The row of the kernel's own socket for protocol 20 in {@code /proc/net/netlink}. */
  private static final Pattern KERNEL_SOCKET = Pattern.compile("^\\S+ +20 +0 ");

  public RunningKernel() {
    this(System.getProperty("os.name", "unknown"), Path.of("/"));
  }

  @Override
  public NetlinkSocket open() throws IOException {
    if (!os.equals("Linux")) {
      throw new NetlinkUnavailableException("it needs Linux, not " + os);
    }
    if (!rdmaIsLoaded()) {
      throw new NetlinkUnavailableException(
          "the running kernel has no RDMA stack (ib_core is not loaded)");
    }
    try {
      return new LiveSocket(KernelSocket.open(KernelSocket.RDMA));
    } catch (NativeAccess.Unavailable e) {
      throw new NetlinkUnavailableException(
          Problem.Kind.UNSUPPORTED, String.valueOf(e.getMessage()), e);
    } catch (SystemCallException e) {
      if (e.errno() == Errno.EPROTONOSUPPORT) {
        throw new NetlinkUnavailableException(
            Problem.Kind.UNSUPPORTED, "this kernel or sandbox does not have the protocol", e);
      }
      throw e;
    }
  }

  /** Opening the socket would load the module, with no check of privilege. */
  public boolean rdmaIsLoaded() {
    if (Files.isDirectory(root.resolve("sys/class/infiniband"))) {
      return true;
    }
    // A container may have the host's sysfs at another path, and none of its own.
    try (Stream<String> rows = Files.lines(root.resolve("proc/net/netlink"), ISO_8859_1)) {
      return rows.anyMatch(KERNEL_SOCKET.asPredicate());
    } catch (IOException | UncheckedIOException unreadable) {
      return false;
    }
  }
}
