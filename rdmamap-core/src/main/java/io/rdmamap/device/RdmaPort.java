package io.rdmamap.device;

import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * One port of an RDMA device, as it was when it was read.
 *
 * @param id the device's name and the port's number
 * @param state the logical state. Only an {@link PortState#ACTIVE} port carries traffic.
 * @param physicalState the state of the physical link
 * @param linkLayer the link layer
 * @param rate the link's rate, width and speed
 * @param role what the port stands for. Not every port is a cable of its own.
 * @param bond the bond that the port's netdev is, or is a member of. The port carries all of its
 *     members only if its role {@linkplain PortRole#carriesWholeBond says so}.
 * @param derivedMtu the RDMA MTU of an Ethernet port in bytes, from 256 to 4096. No file has it, so
 *     it is derived from the netdev's MTU as the driver does. Empty on InfiniBand, and where that
 *     netdev is unseen.
 * @param lid the local identifier. It means nothing on Ethernet.
 * @param smLid the subnet manager's LID: 0 until one has configured the port
 * @param lmc the LID mask count: the port answers to 2<sup>LMC</sup> LIDs
 * @param capabilityMask the 32 capability bits, as {@code IBV_PORT_*} numbers them
 * @param netdevs the names of the netdevs that use this port: first the one that the kernel binds
 *     it to, then VLANs and other upper devices that have an address, bond members and IPoIB
 *     children
 * @param gidTableRead whether the port has a GID table and every slot of it was read. Only then
 *     does an empty {@link #gids()} mean that the port has no GID, and not that a read failed or a
 *     copy left them out.
 * @param gids the GID table's slots in use, by index. A position in this list is not a GID index.
 */
public record RdmaPort(
    PortId id,
    PortState state,
    PhysicalState physicalState,
    LinkLayer linkLayer,
    Optional<LinkRate> rate,
    PortRole role,
    Optional<Bond> bond,
    OptionalInt derivedMtu,
    OptionalInt lid,
    OptionalInt smLid,
    OptionalInt lmc,
    OptionalLong capabilityMask,
    ImmutableList<String> netdevs,
    boolean gidTableRead,
    ImmutableList<GidEntry> gids) {

  /** Returns the port's number: from 1, or 0 on a switch. */
  public int number() {
    return id().number();
  }

  /** Returns whether the state is {@link PortState#ACTIVE}. */
  public boolean isActive() {
    return state().equals(PortState.ACTIVE);
  }

  /**
   * Returns the bits per second that the port can carry in each direction: its rate or, for a bond,
   * that of the members in use. Empty on EFA, which reports one rate whatever it has.
   */
  public OptionalLong capacity() {
    if (bond().isPresent() && role().carriesWholeBond() && bond().get().capacity().isPresent()) {
      return bond().get().capacity();
    }
    return rate().isEmpty() || linkLayer().equals(LinkLayer.UNSPECIFIED)
        ? OptionalLong.empty()
        : OptionalLong.of(rate().get().bitsPerSecond());
  }

  /** Returns the entry at a GID index, if that slot is in use. */
  public Optional<GidEntry> gid(int index) {
    return gids().stream().filter(entry -> entry.index() == index).findFirst();
  }

  RdmaPort onDevice(String name) {
    return new RdmaPort(
        new PortId(name, number()),
        state,
        physicalState,
        linkLayer,
        rate,
        role,
        bond,
        derivedMtu,
        lid,
        smLid,
        lmc,
        capabilityMask,
        netdevs,
        gidTableRead,
        gids);
  }
}
