package io.rdmamap.placement;

import com.google.common.net.InetAddresses;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import java.net.InetAddress;
import java.util.Optional;

/**
 * All that a verbs program needs to send from one address: device, port and GID index.
 *
 * @param portId the device's name and the port's number
 * @param state the port's state. A port keeps its GIDs while its link is down.
 * @param gid the entry of the GID table
 * @param netdev the netdev that has the address: a VLAN or an IPoIB interface, for example
 * @param address the IP address. Empty on InfiniBand without IPoIB.
 * @param reason why this GID was chosen, for people. Its wording may change.
 */
public record Endpoint(
    PortId portId,
    PortState state,
    GidEntry gid,
    Optional<String> netdev,
    Optional<InetAddress> address,
    String reason) {

  /** Returns the GID index. It can change when addresses do, so look it up for each job. */
  public int gidIndex() {
    return gid().index();
  }

  @Override
  public String toString() {
    return portId()
        + " index "
        + gidIndex()
        + address().map(address -> " " + InetAddresses.toAddrString(address)).orElse("")
        + netdev().map(netdev -> " on " + netdev).orElse("");
  }
}
