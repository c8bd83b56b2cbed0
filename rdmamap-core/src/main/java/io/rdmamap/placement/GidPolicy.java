package io.rdmamap.placement;

import com.google.common.net.InetAddresses;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.RdmaPort;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;

/** How to choose among the GIDs of a port; see {@link Endpoints#using}. */
public abstract class GidPolicy {
  GidPolicy() {}

  /**
   * Returns UCX's order, the default: RoCE v2 before v1, and within each IPv4, then IPv6, then
   * self-assigned IPv4 (169.254/16), then link-local IPv6. The lowest index wins a tie, and on
   * fabrics other than RoCE.
   */
  public static GidPolicy ucx() {
    return Ucx.INSTANCE;
  }

  /**
   * Returns NCCL's rule under these variables, such as {@code System.getenv()}. It reads {@code
   * NCCL_IB_GID_INDEX}, {@code NCCL_IB_ADDR_FAMILY}, {@code NCCL_IB_ADDR_RANGE}, {@code
   * NCCL_IB_ROCE_VERSION_NUM} and {@code NCCL_IB_ROUTABLE_FLID_GID_INDEX}. Where NCCL would fall
   * back to index 0 or take an empty slot, this chooses nothing.
   *
   * <p>On RoCE it takes the given index, if that is 0 or more. Otherwise it takes the lowest index
   * of the family (IPv4 by default) inside the range, of the RoCE version (2) if there is one, and
   * never a link-local address. On InfiniBand the given index does not apply: it takes the FLID's
   * index (1) if that holds a FLID, and else 0. Unlike NCCL, it passes over the GIDs of other
   * network namespaces.
   *
   * @throws IllegalArgumentException if a value is malformed, which NCCL would pass over in silence
   */
  public static GidPolicy nccl(Map<String, String> variables) {
    return new NcclGidPolicy(variables);
  }

  abstract Rating rate(RdmaPort port, GidEntry entry);

  /** The lowest rank wins, and a negative one is out. */
  record Rating(int rank, String reason) {
    static Rating out(String reason) {
      return new Rating(-1, reason);
    }
  }

  /** Old kernels show no GID types, so an Ethernet port with none is taken to be RoCE. */
  static boolean isRoce(RdmaPort port, GidEntry entry) {
    return entry.ipAddress().isPresent()
        || (!entry.type().isKnown() && port.linkLayer().equals(LinkLayer.ETHERNET));
  }

  /** Returns 0 for IPv4 and 1 for IPv6, and 2 more if the address is link-local. */
  static int family(InetAddress address) {
    return (address instanceof Inet4Address ? 0 : 1) + (address.isLinkLocalAddress() ? 2 : 0);
  }

  /** Returns the address in a RoCE GID. */
  static InetAddress addressIn(GidEntry entry) {
    return entry.ipAddress().orElseGet(() -> InetAddresses.forString(entry.gid().toString()));
  }

  /** UCX's order of GIDs, but for self-assigned addresses, which UCX takes like any other. */
  private static final class Ucx extends GidPolicy {
    static final Ucx INSTANCE = new Ucx();
    private static final List<GidType> VERSIONS = List.of(GidType.ROCE_V2, GidType.ROCE_V1);
    private static final List<String> FAMILIES =
        List.of("an IPv4", "a routable IPv6", "a self-assigned IPv4", "a link-local IPv6");

    @Override
    Rating rate(RdmaPort port, GidEntry entry) {
      if (!isRoce(port, entry)) {
        // Below any GID that holds an address, which matters only where a copy lacks the types.
        return new Rating(
            (VERSIONS.size() + 1) * FAMILIES.size(),
            entry.type() + " GID, of which the lowest index is used");
      }
      int version =
          VERSIONS.contains(entry.type()) ? VERSIONS.indexOf(entry.type()) : VERSIONS.size();
      int family = family(addressIn(entry));
      String type = entry.type().isKnown() ? entry.type().name() : "unknown type";
      return new Rating(
          version * FAMILIES.size() + family, type + " with " + FAMILIES.get(family) + " address");
    }

    @Override
    public String toString() {
      return "UCX's order";
    }
  }
}
