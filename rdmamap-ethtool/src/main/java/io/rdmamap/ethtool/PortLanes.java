package io.rdmamap.ethtool;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.device.PortId;
import java.util.Optional;

/**
 * The lanes beneath one RDMA port. They count all the traffic of the physical netdevs, so ports
 * that share a netdev show the same lanes. Immutable.
 */
@AutoValue
public abstract class PortLanes {
  PortLanes() {}

  static PortLanes create(
      PortId port,
      ImmutableList<String> netdevs,
      ImmutableSortedMap<String, Lanes> lanes,
      Optional<String> whyNoLanes) {
    return new AutoValue_PortLanes(port, netdevs, lanes, whyNoLanes);
  }

  /** The port. */
  public abstract PortId portId();

  /** The physical Ethernet netdevs beneath the port's VLANs and bonds, readable or not. */
  public abstract ImmutableList<String> netdevs();

  /** The lanes of each of those that could be read. */
  public abstract ImmutableSortedMap<String, Lanes> lanes();

  /** Present when none of its netdevs gave a lane: the cause, in words for a user. */
  public abstract Optional<String> whyNoLanes();
}
