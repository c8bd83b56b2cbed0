package io.rdmamap.qos;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.GidType;
import io.rdmamap.device.PortId;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How the host marks a RoCE port's traffic. A traffic class is the IP header's byte that is also
 * called type of service: four times the DSCP, plus two bits of ECN.
 *
 * @param portId the port
 * @param netdevs the physical netdevs beneath it: one, or the members of a bond
 * @param vlanTagged whether its frames may have a VLAN tag, and so a priority code point
 * @param canForce whether the driver can override the class that programs ask for, as MLNX_OFED
 *     can. Empty if its setting could not be read.
 * @param forcedTrafficClass the class of all the port's traffic, if one is forced
 * @param cmTrafficClass the class of rdma_cm connections that set none. Known only while root keeps
 *     a folder for the device in {@code /sys/kernel/config/rdma_cm}. NCCL does not use rdma_cm.
 * @param cmGidType the RoCE version of rdma_cm connections, from the same folder
 */
public record PortQos(
    PortId portId,
    ImmutableList<String> netdevs,
    boolean vlanTagged,
    Optional<Boolean> canForce,
    OptionalInt forcedTrafficClass,
    OptionalInt cmTrafficClass,
    Optional<GidType> cmGidType) {
  /** Checks that each class is in range, and is forced only by a driver that can. */
  public PortQos {
    forcedTrafficClass.ifPresent(Limits::trafficClass);
    cmTrafficClass.ifPresent(Limits::trafficClass);
    checkArgument(
        forcedTrafficClass.isEmpty() || canForce.orElse(false),
        "a forced traffic class needs a driver that can force one");
  }

  /** As {@link NetdevQos#settings}, under other names. */
  public ImmutableMap<String, String> settings() {
    ImmutableMap.Builder<String, String> known = ImmutableMap.builder();
    if (canForce.orElse(false) && forcedTrafficClass.isEmpty()) {
      known.put("forced traffic class", "none");
    }
    forcedTrafficClass().ifPresent(n -> known.put("forced traffic class", Integer.toString(n)));
    cmTrafficClass().ifPresent(n -> known.put("rdma_cm traffic class", Integer.toString(n)));
    cmGidType().ifPresent(type -> known.put("rdma_cm mode", type.toString()));
    return known.build();
  }
}
