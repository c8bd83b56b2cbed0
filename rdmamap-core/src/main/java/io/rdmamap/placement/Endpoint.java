package io.rdmamap.placement;

import com.google.auto.value.AutoValue;
import com.google.common.net.InetAddresses;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaPort;
import java.net.InetAddress;
import java.util.Optional;

/** All that a verbs program needs to send from one address: device, port and GID index. */
@AutoValue
public abstract class Endpoint {
  Endpoint() {}

  static Endpoint of(
      RdmaPort port,
      GidEntry gid,
      Optional<String> netdev,
      Optional<InetAddress> address,
      String reason) {
    return new AutoValue_Endpoint(port.id(), port.state(), gid, netdev, address, reason);
  }

  /** The device's name and the port's number. */
  public abstract PortId portId();

  /** The port's state. A port keeps its GIDs while its link is down. */
  public abstract PortState state();

  /** The entry of the GID table. */
  public abstract GidEntry gid();

  /** The netdev that has the address: a VLAN or an IPoIB interface, for example. */
  public abstract Optional<String> netdev();

  /** The IP address. Empty on InfiniBand without IPoIB. */
  public abstract Optional<InetAddress> address();

  /** Why this GID was chosen, for people. Its wording may change. */
  public abstract String reason();

  /** Returns the GID index. It can change when addresses do, so look it up for each job. */
  public final int gidIndex() {
    return gid().index();
  }

  @Override
  public final String toString() {
    return portId()
        + " index "
        + gidIndex()
        + address().map(address -> " " + InetAddresses.toAddrString(address)).orElse("")
        + netdev().map(netdev -> " on " + netdev).orElse("");
  }
}
