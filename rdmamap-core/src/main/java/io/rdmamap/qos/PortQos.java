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
 * @param forcing whether a class is forced
 * @param forcedTrafficClass the class of all the port's traffic, if one is forced
 * @param cmTrafficClass the class of rdma_cm connections that set none. Known only while root keeps
 *     a folder for the device in {@code /sys/kernel/config/rdma_cm}. NCCL does not use rdma_cm.
 * @param cmGidType the RoCE version of rdma_cm connections, from the same folder
 */
public record PortQos(
    PortId portId,
    ImmutableList<String> netdevs,
    boolean vlanTagged,
    Forcing forcing,
    OptionalInt forcedTrafficClass,
    OptionalInt cmTrafficClass,
    Optional<GidType> cmGidType) {
  /** Checks that each class is in range, and is forced only with {@code ON}. */
  public PortQos {
    forcedTrafficClass.ifPresent(Limits::trafficClass);
    cmTrafficClass.ifPresent(Limits::trafficClass);
    checkArgument(
        forcedTrafficClass.isPresent() == (forcing == Forcing.ON),
        "a forced traffic class goes with the forcing ON, and only with that");
  }

  /** Whether the driver overrides the class that programs ask for. MLNX_OFED can. */
  public enum Forcing {
    /** The driver has no such setting. */
    UNSUPPORTED,
    /** It has, and no class is set. */
    OFF,
    /** See {@link PortQos#forcedTrafficClass}. */
    ON,
    /** It has, and the setting could not be read. */
    UNKNOWN
  }

  /** As {@link NetdevQos#settings}, under other names. */
  public ImmutableMap<String, String> settings() {
    ImmutableMap.Builder<String, String> known = ImmutableMap.builder();
    if (forcing() == Forcing.OFF) {
      known.put("forced traffic class", "none");
    }
    forcedTrafficClass().ifPresent(n -> known.put("forced traffic class", Integer.toString(n)));
    cmTrafficClass().ifPresent(n -> known.put("rdma_cm traffic class", Integer.toString(n)));
    cmGidType().ifPresent(type -> known.put("rdma_cm mode", type.toString()));
    return known.build();
  }
}
