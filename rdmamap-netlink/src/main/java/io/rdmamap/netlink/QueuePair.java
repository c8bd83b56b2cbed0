package io.rdmamap.netlink;

import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * A queue pair. The kernel does not report the depth or the fill of its queues.
 *
 * @param device the name of the RDMA device
 * @param port the device's port. Empty until the queue pair has been given one.
 * @param number its number on the wire. Each port has its own 0 and 1.
 * @param remoteNumber the peer's queue pair number, for RC and UC
 * @param sendPsn the send queue's packet sequence number
 * @param receivePsn the receive queue's packet sequence number, for RC and UC
 * @param protectionDomain netlink's number for its protection domain. Empty for the kernel's own.
 * @param owner who created it
 */
public record QueuePair(
    String device,
    OptionalInt port,
    int number,
    QpType type,
    QpState state,
    OptionalInt remoteNumber,
    OptionalLong sendPsn,
    OptionalLong receivePsn,
    OptionalLong protectionDomain,
    Owner owner) {

  /** Whether the state is {@code ERR} or {@code SQE}. An orderly disconnect also ends in ERR. */
  public boolean isInError() {
    return state().equals(QpState.ERR) || state().equals(QpState.SQE);
  }
}
