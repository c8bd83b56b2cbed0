package io.rdmamap.netlink;

import java.util.OptionalLong;

/**
 * A completion queue. The kernel does not report how full it is.
 *
 * @param device the name of the RDMA device
 * @param id netlink's number for it, unique on the device. Empty before Linux 5.1.
 * @param depth the entries that it holds, which a driver may have rounded up from those asked for
 * @param users the send and receive queues that complete in it
 * @param context netlink's number for its verbs context. Empty for the kernel's own.
 * @param owner who created it
 */
public record CompletionQueue(
    String device,
    OptionalLong id,
    int depth,
    OptionalLong users,
    OptionalLong context,
    Owner owner) {}
