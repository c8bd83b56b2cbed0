package io.rdmamap.netlink;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * An rdma_cm ID: a listener, or one end of a connection. Programs that connect their queue pairs
 * without rdma_cm, as NCCL and most MPIs do, have none; see {@link QueuePair}.
 *
 * @param device the name of the RDMA device
 * @param port the device's port. Empty for a wildcard listener.
 * @param netdev the interface that has the source address, such as a VLAN, or else the port's own
 * @param id netlink's number for it, unique on the device. Empty before Linux 5.1.
 * @param portSpace the space of its port numbers
 * @param source the local address, on the accepting side too
 * @param destination the peer's address. A listener has none, or the wildcard with port 0.
 * @param qpNumber the number of its queue pair, once it has one
 * @param qpType the type of that queue pair
 * @param owner who created it
 */
public record Connection(
    String device,
    OptionalInt port,
    Optional<String> netdev,
    OptionalLong id,
    ConnectionState state,
    PortSpace portSpace,
    Optional<CmAddress> source,
    Optional<CmAddress> destination,
    OptionalInt qpNumber,
    Optional<QpType> qpType,
    Owner owner) {

  /**
   * Whether this is one device's copy of a listener that is bound to no device, as one on a
   * wildcard or loopback address is. {@link MergedConnection} puts the copies together.
   */
  public boolean isWildcardListener() {
    return port().isEmpty() && state().equals(ConnectionState.LISTEN);
  }

  Connection withNetdev(Optional<String> name) {
    return new Connection(
        device, port, name, id, state, portSpace, source, destination, qpNumber, qpType, owner);
  }
}
