package io.rdmamap.settings;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.PortId;
import io.rdmamap.placement.Subnet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * The state and the settings of a netdev that an RDMA port uses.
 *
 * @param name the name, such as {@code eth0}
 * @param portIds the ports that use it
 * @param mtu the MTU in bytes. On IPoIB it says nothing of the RDMA MTU.
 * @param operationalState the state as the kernel spells it: {@code up}, {@code down}, {@code
 *     unknown} and so on
 * @param carrier whether it has a link. The kernel does not say while the netdev is switched off.
 * @param carrierChanges how often the carrier has come or gone, so that a flap counts twice
 * @param bitsPerSecond the speed. Empty without a link.
 * @param subnets the IPv4 subnets that the main routing table has on its link. A VRF's are not
 *     there.
 * @param arp the values in force of {@code arp_ignore}, {@code arp_announce}, {@code arp_filter},
 *     {@code rp_filter} and {@code accept_local}: the greater of its own and that for {@code all}
 */
public record NetdevSettings(
    String name,
    ImmutableList<PortId> portIds,
    OptionalInt mtu,
    Optional<String> operationalState,
    Optional<Boolean> carrier,
    OptionalLong carrierChanges,
    OptionalLong bitsPerSecond,
    ImmutableList<Subnet> subnets,
    ImmutableMap<String, Integer> arp) {
  /** Returns whether it is known to pass no packets. Some virtual netdevs never say {@code up}. */
  public boolean isDown() {
    return isDown(operationalState, carrier);
  }

  /** As {@link #isDown()}, for a netdev of which only these two were read. */
  public static boolean isDown(Optional<String> operationalState, Optional<Boolean> carrier) {
    return operationalState
        .filter(state -> !state.equals("unknown"))
        .map(state -> !state.equals("up"))
        .orElse(carrier.equals(Optional.of(false)));
  }
}
