package io.rdmamap.device;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One port of an RDMA device, as it was when it was read. */
@AutoValue
public abstract class RdmaPort {
  RdmaPort() {}

  /** Starts a port of which only the name is known. */
  public static Builder builder(PortId id) {
    return new AutoValue_RdmaPort.Builder()
        .id(id)
        .role(PortRole.PHYSICAL)
        .state(PortState.UNKNOWN)
        .physicalState(PhysicalState.UNKNOWN)
        .linkLayer(LinkLayer.UNKNOWN)
        .gids(ImmutableList.of())
        .gidTableRead(false)
        .netdevs(ImmutableList.of());
  }

  /** The device's name and the port's number. */
  public abstract PortId id();

  /** Returns the port's number: from 1, or 0 on a switch. */
  public final int number() {
    return id().number();
  }

  /** What the port stands for. Not every port is a cable of its own. */
  public abstract PortRole role();

  /**
   * The bond that the port's netdev is, or is a member of. The port carries all of its members only
   * if its role {@linkplain PortRole#carriesWholeBond says so}.
   */
  public abstract Optional<Bond> bond();

  /** The logical state. Only an {@link PortState#ACTIVE} port carries traffic. */
  public abstract PortState state();

  /** The state of the physical link. */
  public abstract PhysicalState physicalState();

  /** The link layer. */
  public abstract LinkLayer linkLayer();

  /** The link's rate, width and speed. */
  public abstract Optional<LinkRate> rate();

  /**
   * The RDMA MTU of an Ethernet port in bytes, from 256 to 4096. No file has it, so it is derived
   * from the netdev's MTU as the driver does. Empty on InfiniBand, and where that netdev is unseen.
   */
  public abstract OptionalInt derivedMtu();

  /** The local identifier. It means nothing on Ethernet. */
  public abstract OptionalInt lid();

  /** The subnet manager's LID: 0 until one has configured the port. */
  public abstract OptionalInt smLid();

  /** The LID mask count: the port answers to 2<sup>LMC</sup> LIDs. */
  public abstract OptionalInt lmc();

  /** The 32 capability bits, as {@code IBV_PORT_*} numbers them. */
  public abstract OptionalLong capabilityMask();

  /** The GID table's slots in use, by index. A position in this list is not a GID index. */
  public abstract ImmutableList<GidEntry> gids();

  /**
   * Whether the port has a GID table and every slot of it was read. Only then does an empty {@link
   * #gids()} mean that the port has no GID, and not that a read failed or a copy left them out.
   */
  public abstract boolean gidTableRead();

  /**
   * The names of the netdevs that use this port: first the one that the kernel binds it to, then
   * VLANs and other upper devices that have an address, bond members and IPoIB children.
   */
  public abstract ImmutableList<String> netdevs();

  /** Returns whether the state is {@link PortState#ACTIVE}. */
  public final boolean isActive() {
    return state().equals(PortState.ACTIVE);
  }

  /**
   * Returns the bits per second that the port can carry in each direction: its rate or, for a bond,
   * that of the members in use. Empty on EFA, which reports one rate whatever it has.
   */
  public final OptionalLong capacity() {
    if (bond().isPresent() && role().carriesWholeBond() && bond().get().capacity().isPresent()) {
      return bond().get().capacity();
    }
    return rate().isEmpty() || linkLayer().equals(LinkLayer.UNSPECIFIED)
        ? OptionalLong.empty()
        : OptionalLong.of(rate().get().bitsPerSecond());
  }

  /** Returns the entry at a GID index, if that slot is in use. */
  public final Optional<GidEntry> gid(int index) {
    return gids().stream().filter(entry -> entry.index() == index).findFirst();
  }

  /** Returns a builder that starts from this port. */
  public abstract Builder toBuilder();

  /** Builds an {@link RdmaPort}. A null argument means that the property is absent. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder id(PortId id);

    public abstract Builder role(PortRole role);

    public abstract Builder bond(@Nullable Bond bond);

    public abstract Builder state(PortState state);

    public abstract Builder physicalState(PhysicalState state);

    public abstract Builder linkLayer(LinkLayer layer);

    public abstract Builder rate(@Nullable LinkRate rate);

    public abstract Builder derivedMtu(OptionalInt bytes);

    public abstract Builder lid(OptionalInt lid);

    public abstract Builder smLid(OptionalInt lid);

    public abstract Builder lmc(OptionalInt lmc);

    public abstract Builder capabilityMask(OptionalLong mask);

    public abstract Builder gids(Iterable<GidEntry> gids);

    public abstract Builder gidTableRead(boolean read);

    public abstract Builder netdevs(Iterable<String> names);

    public abstract RdmaPort build();
  }
}
