package io.rdmamap.placement;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.RdmaPort;

/** UCX's order of GIDs, but for self-assigned addresses, which UCX takes like any other. */
final class UcxGidPolicy extends GidPolicy {
  static final UcxGidPolicy INSTANCE = new UcxGidPolicy();

  private static final ImmutableList<GidType> VERSIONS =
      ImmutableList.of(GidType.ROCE_V2, GidType.ROCE_V1);
  private static final ImmutableList<String> FAMILIES =
      ImmutableList.of("an IPv4", "a routable IPv6", "a self-assigned IPv4", "a link-local IPv6");

  private UcxGidPolicy() {}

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
