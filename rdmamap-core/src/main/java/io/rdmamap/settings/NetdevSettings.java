package io.rdmamap.settings;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.PortId;
import io.rdmamap.placement.Subnet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The state and the settings of a netdev that an RDMA port uses. */
@AutoValue
public abstract class NetdevSettings {
  NetdevSettings() {}

  /** Starts a netdev of which only the name is known. */
  public static Builder builder(String name) {
    return new AutoValue_NetdevSettings.Builder()
        .name(name)
        .portIds(ImmutableList.of())
        .subnets(ImmutableList.of())
        .arp(ImmutableMap.of());
  }

  /** The name, such as {@code eth0}. */
  public abstract String name();

  /** The ports that use it. */
  public abstract ImmutableList<PortId> portIds();

  /** The MTU in bytes. On IPoIB it says nothing of the RDMA MTU. */
  public abstract OptionalInt mtu();

  /** The state as the kernel spells it: {@code up}, {@code down}, {@code unknown} and so on. */
  public abstract Optional<String> operationalState();

  /** Whether it has a link. The kernel does not say while the netdev is switched off. */
  public abstract Optional<Boolean> carrier();

  /** How often the carrier has come or gone, so that a flap counts twice. */
  public abstract OptionalLong carrierChanges();

  /** The speed. Empty without a link. */
  public abstract OptionalLong bitsPerSecond();

  /** The IPv4 subnets that the main routing table has on its link. A VRF's are not there. */
  public abstract ImmutableList<Subnet> subnets();

  /**
   * The values in force of {@code arp_ignore}, {@code arp_announce}, {@code arp_filter}, {@code
   * rp_filter} and {@code accept_local}: the greater of its own and that for {@code all}.
   */
  public abstract ImmutableMap<String, Integer> arp();

  /** Returns whether it is known to pass no packets. Some virtual netdevs never say {@code up}. */
  public final boolean isDown() {
    return operationalState()
        .filter(state -> !state.equals("unknown"))
        .map(state -> !state.equals("up"))
        .orElse(carrier().equals(Optional.of(false)));
  }

  /** Builds a {@link NetdevSettings}. A null argument means that the property is absent. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder name(String name);

    public abstract Builder portIds(Iterable<PortId> ports);

    public abstract Builder mtu(OptionalInt bytes);

    public abstract Builder operationalState(@Nullable String state);

    public abstract Builder carrier(@Nullable Boolean carrier);

    public abstract Builder carrierChanges(OptionalLong changes);

    public abstract Builder bitsPerSecond(OptionalLong speed);

    public abstract Builder subnets(Iterable<Subnet> subnets);

    public abstract Builder arp(Map<String, Integer> values);

    public abstract NetdevSettings build();
  }
}
