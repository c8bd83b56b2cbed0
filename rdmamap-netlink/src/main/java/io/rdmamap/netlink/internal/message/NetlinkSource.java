package io.rdmamap.netlink.internal.message;

import java.io.IOException;

/** Where sockets come from. A host with none uses the running kernel. Thread-safe. */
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
  default Processes.Task ownerOf(int threadId) {
    return Processes.OWN.ownerOf(threadId);
  }
}
