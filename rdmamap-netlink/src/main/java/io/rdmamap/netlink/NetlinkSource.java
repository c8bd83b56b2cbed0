package io.rdmamap.netlink;

import io.rdmamap.netlink.internal.kernel.Processes;
import java.io.IOException;

/**
 * Where RDMA netlink sockets come from. The default calls the C library. Give another to {@code
 * RdmaHost.builder().source(NetlinkSource.class, source)} to simulate a kernel, or to make the
 * calls in another way. It must be thread-safe.
 */
@FunctionalInterface
public interface NetlinkSource {
  /**
   * Opens a socket of the family {@code AF_NETLINK} and the protocol {@code NETLINK_RDMA}. A real
   * one makes the kernel load {@code ib_core}, so check first that it is there.
   *
   * @throws NetlinkUnavailableException if there can be no such socket here
   */
  NetlinkSocket open() throws IOException;

  /**
   * Returns the process of a thread that a reply names. The default reads this process's own {@code
   * /proc}, as the kernel gives IDs in the reader's PID namespace.
   */
  default Owner ownerOf(int threadId) {
    return Processes.OWN.ownerOf(threadId);
  }
}
