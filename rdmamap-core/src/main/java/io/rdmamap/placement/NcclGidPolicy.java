package io.rdmamap.placement;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.RdmaPort;
import java.net.Inet4Address;
import java.util.Map;
import java.util.Optional;

/** NCCL's choice of a GID. */
final class NcclGidPolicy extends GidPolicy {
  private static final String INDEX = "NCCL_IB_GID_INDEX";
  private static final String FAMILY = "NCCL_IB_ADDR_FAMILY";
  private static final String RANGE = "NCCL_IB_ADDR_RANGE";
  private static final String VERSION = "NCCL_IB_ROCE_VERSION_NUM";
  private static final String FLID_INDEX = "NCCL_IB_ROUTABLE_FLID_GID_INDEX";

  private final int index;
  private final int flidIndex;
  private final String family;
  private final boolean ipv4;
  private final GidType version;
  private final Optional<Subnet> range;

  NcclGidPolicy(Map<String, String> variables) {
    index = number(variables, INDEX, -1);
    flidIndex = number(variables, FLID_INDEX, 1);
    family = value(variables, FAMILY).orElse("AF_INET");
    ipv4 = family.equals("AF_INET");
    checkArgument(
        ipv4 || family.equals("AF_INET6"), "%s is AF_INET or AF_INET6, not \"%s\"", FAMILY, family);
    int number = number(variables, VERSION, 2);
    checkArgument(number == 1 || number == 2, "%s is 1 or 2, not %s", VERSION, number);
    version = number == 1 ? GidType.ROCE_V1 : GidType.ROCE_V2;
    range = value(variables, RANGE).map(NcclGidPolicy::range);
    checkArgument(
        range.isEmpty() || (range.get().address() instanceof Inet4Address) == ipv4,
        "%s is not of the family %s: set %s to match",
        RANGE,
        family,
        FAMILY);
  }

  private static Optional<String> value(Map<String, String> variables, String name) {
    return Optional.ofNullable(variables.get(name))
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }

  private static int number(Map<String, String> variables, String name, int fallback) {
    try {
      // NCCL takes C's spellings, so 0x10 is 16 and 010 is 8.
      return value(variables, name).map(Integer::decode).orElse(fallback);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          name + " is a whole number, not \"" + variables.get(name) + "\"", e);
    }
  }

  private static Subnet range(String text) {
    checkArgument(
        text.contains("/"), "%s needs a prefix length, as in 10.0.0.0/8: \"%s\"", RANGE, text);
    try {
      return Subnet.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(RANGE + ": " + e.getMessage(), e);
    }
  }

  @Override
  Rating rate(RdmaPort port, GidEntry entry) {
    if (port.linkLayer().equals(LinkLayer.INFINIBAND)) {
      return infiniBand(entry);
    } else if (!port.linkLayer().equals(LinkLayer.ETHERNET)) {
      return Rating.out("NCCL uses only InfiniBand and Ethernet ports");
    } else if (index >= 0) {
      return new Rating(entry.index() == index ? 0 : -1, INDEX + " is " + index);
    } else if (!isRoce(port, entry)) {
      return Rating.out("not a RoCE GID");
    } else if (entry.gid().isLinkLocal()) {
      return Rating.out("NCCL passes over link-local GIDs");
    } else if (entry.gid().isIpv4Mapped() != ipv4) {
      return Rating.out("not of the family " + family);
    } else if (range.isPresent() && !range.get().contains(addressIn(entry))) {
      return Rating.out("outside " + RANGE + " " + range.get());
    }
    String where = " of the family " + family + range.map(subnet -> " in " + subnet).orElse("");
    return entry.type().equals(version)
        ? new Rating(0, version + where)
        : new Rating(1, entry.type() + where + ", though " + version + " is preferred");
  }

  private Rating infiniBand(GidEntry entry) {
    boolean routable = (entry.gid().prefix() >>> 16 & 0xffff) != 0;
    if (entry.index() == flidIndex && routable) {
      return new Rating(0, "holds a routable FLID");
    }
    return entry.index() == 0
        ? new Rating(1, "the default GID of an InfiniBand port")
        : Rating.out("neither the default GID nor the routable one");
  }

  @Override
  public String toString() {
    return "NCCL's rule";
  }
}
