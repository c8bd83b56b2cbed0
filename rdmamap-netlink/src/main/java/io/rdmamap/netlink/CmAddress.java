package io.rdmamap.netlink;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import io.rdmamap.device.Gid;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The address of an rdma_cm ID. Immutable, and never asks DNS. Its text is one of:
 *
 * <ul>
 *   <li>{@code 192.0.2.1:7174}
 *   <li>{@code [2001:db8::1]:7175}, or {@code [fe80::1%5]:7175} with an interface index
 *   <li>{@code [fe80::2:c903:0:1]:0x00000000013f1c06/ffff}: a GID, a service ID and a partition key
 * </ul>
 */
public final class CmAddress {
  enum Family {
    IPV4,
    IPV6,
    IB
  }

  private static final Pattern TEXT =
      Pattern.compile(
          "(?:(?<v4>[0-9.]+)|\\[(?<v6>[\\p{XDigit}.]*:[\\p{XDigit}:.]*)(?:%(?<scope>\\d{1,9}))?])"
              + ":(?:(?<port>\\d{1,5})|0x(?<service>\\p{XDigit}{1,16})/(?<key>\\p{XDigit}{1,4}))");

  private final Family family;
  private final Gid gid;

  /** The port, or InfiniBand's service ID, which ends in it. */
  private final long service;

  /** IPv6's scope, or InfiniBand's partition key; else 0. */
  private final int zone;

  CmAddress(Family family, Gid gid, long service, int zone) {
    this.family = family;
    this.gid = gid;
    this.service = service;
    this.zone = zone;
  }

  /**
   * Parses what {@link #toString} gives.
   *
   * @throws IllegalArgumentException if the text has none of the three forms
   */
  public static CmAddress parse(String text) {
    Matcher parts = TEXT.matcher(text);
    String expected =
        "expected an address such as 192.0.2.1:7174 or [2001:db8::1]:7174, not \"%s\"";
    checkArgument(parts.matches(), expected, text);
    boolean v4 = parts.group("v4") != null;
    String host = parts.group(v4 ? "v4" : "v6");
    String scope = parts.group("scope");
    checkArgument(InetAddresses.isInetAddress(host), expected, text);
    Gid gid = Gid.of(InetAddresses.forString(host));
    if (parts.group("service") != null) {
      checkArgument(!v4 && scope == null, expected, text);
      long service = Long.parseUnsignedLong(parts.group("service"), 16);
      int key = Integer.parseInt(parts.group("key"), 16);
      return new CmAddress(Family.IB, gid, service, key);
    }
    int port = Integer.parseInt(parts.group("port"));
    checkArgument(port <= 0xffff, "a port is at most 65535, not %s", port);
    int zone = scope == null ? 0 : Integer.parseInt(scope);
    return new CmAddress(v4 ? Family.IPV4 : Family.IPV6, gid, port, zone);
  }

  /** The address as a GID table holds it, which for IPv4 is {@code ::ffff:a.b.c.d}. */
  public Gid gid() {
    return gid;
  }

  /** The IP address, without its scope, and of the family that was bound; empty for InfiniBand. */
  public Optional<InetAddress> ipAddress() {
    return family == Family.IB ? Optional.empty() : Optional.of(inet());
  }

  /** The port number; for InfiniBand, the low 16 bits of the service ID. */
  public int port() {
    return (int) (service & 0xffff);
  }

  /** The index of the interface that a link-local IPv6 address is bound to. */
  public OptionalInt scopeId() {
    return family == Family.IPV6 && zone != 0 ? OptionalInt.of(zone) : OptionalInt.empty();
  }

  /** InfiniBand's service ID, unsigned. */
  public OptionalLong serviceId() {
    return family == Family.IB ? OptionalLong.of(service) : OptionalLong.empty();
  }

  /** InfiniBand's partition key. */
  public OptionalInt partitionKey() {
    return family == Family.IB ? OptionalInt.of(zone) : OptionalInt.empty();
  }

  /** Whether the address, apart from its port, is all zeros. */
  public boolean isWildcard() {
    return family == Family.IPV4 ? (int) gid().interfaceId() == 0 : gid().equals(new Gid(0, 0));
  }

  CmAddress withGid(Gid gid) {
    return new CmAddress(family, gid, service, zone);
  }

  private InetAddress inet() {
    byte[] bytes = gid().toByteArray();
    try {
      // InetAddress.getByAddress would turn an IPv4-mapped IPv6 address into IPv4.
      return family == Family.IPV4
          ? InetAddress.getByAddress(Arrays.copyOfRange(bytes, 12, 16))
          : Inet6Address.getByAddress(null, bytes, -1);
    } catch (UnknownHostException wrongLength) {
      throw new AssertionError(wrongLength);
    }
  }

  private String host() {
    return family != Family.IPV4 && gid().isIpv4Mapped()
        ? "::ffff:" + InetAddresses.fromInteger((int) gid().interfaceId()).getHostAddress()
        : InetAddresses.toAddrString(inet());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CmAddress that
        && family == that.family
        && gid.equals(that.gid)
        && service == that.service
        && zone == that.zone;
  }

  @Override
  public int hashCode() {
    return Objects.hash(family, gid, service, zone);
  }

  @Override
  public String toString() {
    HexFormat hex = HexFormat.of();
    return switch (family) {
      case IPV4 -> host() + ":" + service;
      case IPV6 -> "[" + host() + (zone == 0 ? "" : "%" + zone) + "]:" + service;
      case IB ->
          "[" + host() + "]:0x" + hex.toHexDigits(service) + "/" + hex.toHexDigits((short) zone);
    };
  }
}
