package io.rdmamap.device;

import io.rdmamap.internal.name.Addresses;
import java.net.InetAddress;
import java.util.Optional;

/**
 * A slot of a port's GID table that is in use.
 *
 * @param index the slot's number, which verbs take as the GID index. Tables have holes.
 * @param gid the GID in the slot
 * @param type the protocol that this entry selects
 * @param netdev the netdev that the entry belongs to. It may be in another network namespace.
 */
public record GidEntry(int index, Gid gid, GidType type, Optional<String> netdev) {
  /** Returns the IP address that a RoCE GID stands for. Other GIDs hold none. */
  public Optional<InetAddress> ipAddress() {
    boolean roce = type().equals(GidType.ROCE_V1) || type().equals(GidType.ROCE_V2);
    if (!roce && !(gid().isIpv4Mapped() && !type().isKnown())) {
      return Optional.empty();
    }
    return Optional.of(Addresses.of(gid().toByteArray()));
  }
}
