package io.rdmamap.qos;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.OptionalInt;

/**
 * The quality of service of a host's RoCE ports, and of the Ethernet netdevs beneath its ports.
 *
 * @param netdevs the physical netdevs, by name in natural order
 * @param ports the RoCE ports, in order
 * @param problems what failed to read. A source that this host or driver does not have is no
 *     problem.
 */
public record HostQos(
    ImmutableSortedMap<String, NetdevQos> netdevs,
    ImmutableSortedMap<PortId, PortQos> ports,
    ImmutableList<Problem> problems) {
  /**
   * Returns these settings.
   *
   * @throws IllegalArgumentException if a netdev or a port is there twice
   */
  public static HostQos of(
      Iterable<NetdevQos> netdevs, Iterable<PortQos> ports, Iterable<Problem> problems) {
    return new HostQos(
        ImmutableSortedMap.copyOf(
            Maps.uniqueIndex(netdevs, NetdevQos::netdev), NaturalOrder.INSTANCE),
        ImmutableSortedMap.copyOf(Maps.uniqueIndex(ports, PortQos::portId)),
        ImmutableList.copyOf(problems));
  }

  /** Follows each port's traffic through each of its netdevs, as the host alone marks it. */
  public ImmutableList<RoceTraffic> traffic() {
    return follow(OptionalInt.empty());
  }

  /**
   * As {@link #traffic()}, for a program that sets its own class, as NCCL does from {@code
   * NCCL_IB_TC}. A forced class still wins.
   *
   * @throws IllegalArgumentException if the class is not 0 to 255
   */
  public ImmutableList<RoceTraffic> traffic(int trafficClass) {
    Limits.trafficClass(trafficClass);
    return follow(OptionalInt.of(trafficClass));
  }

  private ImmutableList<RoceTraffic> follow(OptionalInt programsClass) {
    ImmutableList.Builder<RoceTraffic> all = ImmutableList.builder();
    for (PortQos port : ports().values()) {
      for (String name : port.netdevs()) {
        NetdevQos netdev = netdevs().get(name);
        if (netdev != null) {
          all.add(TrafficPath.follow(port, netdev, programsClass));
        }
      }
    }
    return all.build();
  }
}
