package io.rdmamap.qos;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.GidType;
import io.rdmamap.device.PortId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How the host marks a RoCE port's traffic. A traffic class is the IP header's byte that is also
 * called type of service: four times the DSCP, plus two bits of ECN.
 */
@AutoValue
public abstract class PortQos {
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

  PortQos() {}

  /** Starts a port with no netdev, of which nothing is known. */
  public static Builder builder(PortId port) {
    return new AutoValue_PortQos.Builder()
        .portId(port)
        .netdevs(List.of())
        .vlanTagged(false)
        .forcing(Forcing.UNSUPPORTED);
  }

  /** The port. */
  public abstract PortId portId();

  /** The physical netdevs beneath it: one, or the members of a bond. */
  public abstract ImmutableList<String> netdevs();

  /** Whether its frames may have a VLAN tag, and so a priority code point. */
  public abstract boolean vlanTagged();

  /** Whether a class is forced. */
  public abstract Forcing forcing();

  /** The class of all the port's traffic, if one is forced. */
  public abstract OptionalInt forcedTrafficClass();

  /**
   * The class of rdma_cm connections that set none. Known only while root keeps a folder for the
   * device in {@code /sys/kernel/config/rdma_cm}. NCCL does not use rdma_cm.
   */
  public abstract OptionalInt cmTrafficClass();

  /** The RoCE version of rdma_cm connections, from the same folder. */
  public abstract Optional<GidType> cmGidType();

  /** As {@link NetdevQos#settings}, under other names. */
  public final ImmutableMap<String, String> settings() {
    ImmutableMap.Builder<String, String> known = ImmutableMap.builder();
    if (forcing() == Forcing.OFF) {
      known.put("forced traffic class", "none");
    }
    forcedTrafficClass().ifPresent(n -> known.put("forced traffic class", Integer.toString(n)));
    cmTrafficClass().ifPresent(n -> known.put("rdma_cm traffic class", Integer.toString(n)));
    cmGidType().ifPresent(type -> known.put("rdma_cm mode", type.toString()));
    return known.build();
  }

  /** Builds a {@link PortQos}. Not thread-safe. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder portId(PortId port);

    public abstract Builder netdevs(Iterable<String> names);

    public abstract Builder vlanTagged(boolean tagged);

    public abstract Builder forcing(Forcing forcing);

    public abstract Builder forcedTrafficClass(int trafficClass);

    public abstract Builder cmTrafficClass(int trafficClass);

    public abstract Builder cmGidType(GidType type);

    abstract PortQos autoBuild();

    /**
     * Returns the value.
     *
     * @throws IllegalArgumentException if a class is out of range, or is forced without {@code ON}
     */
    public final PortQos build() {
      PortQos qos = autoBuild();
      qos.forcedTrafficClass().ifPresent(Limits::trafficClass);
      qos.cmTrafficClass().ifPresent(Limits::trafficClass);
      checkArgument(
          qos.forcedTrafficClass().isPresent() == (qos.forcing() == Forcing.ON),
          "a forced traffic class goes with the forcing ON, and only with that");
      return qos;
    }
  }
}
