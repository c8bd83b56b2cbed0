package io.rdmamap.netlink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rdmamap.netlink.NetlinkUnavailableException.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The running kernel. JNA is not touched until it is known that a socket is of use. */
final class LiveSource implements NetlinkSource {
  /** The row of the kernel's own socket for protocol 20 in {@code /proc/net/netlink}. */
  private static final Pattern KERNEL_SOCKET = Pattern.compile("^\\S+ +20 +0 ");

  private final String os;
  private final Path root;

  LiveSource() {
    this(System.getProperty("os.name", "unknown"), Path.of("/"));
  }

  LiveSource(String os, Path root) {
    this.os = os;
    this.root = root;
  }

  @Override
  public NetlinkSocket open() throws IOException {
    if (!os.equals("Linux")) {
      throw new NetlinkUnavailableException(Reason.NOT_LINUX, "it needs Linux, not " + os, null);
    }
    if (!rdmaIsLoaded()) {
      throw new NetlinkUnavailableException(
          Reason.NO_RDMA, "the running kernel has no RDMA stack (ib_core is not loaded)", null);
    }
    try {
      return JnaSocket.open();
    } catch (LinkageError e) {
      throw new NetlinkUnavailableException(
          Reason.NO_NATIVE_ACCESS,
          "JNA is not usable ("
              + (e.getCause() == null ? e : e.getCause())
              + "). It must be on the class or module path, be allowed by --enable-native-access,"
              + " and be able to run a library from jna.tmpdir",
          e);
    }
  }

  /** Opening the socket would load the module, with no check of privilege. */
  boolean rdmaIsLoaded() {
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
