package io.rdmamap.device;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import io.rdmamap.internal.name.Hex;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * A 128-bit global identifier: a port's address on an RDMA fabric. It is not an {@link
 * InetAddress}, which would shrink an IPv4-mapped GID to four bytes.
 *
 * @param prefix the first eight bytes: the subnet prefix, on InfiniBand
 * @param interfaceId the last eight bytes: the port's GUID, on InfiniBand
 */
public record Gid(long prefix, long interfaceId) implements Comparable<Gid> {
  private static final int SYSFS_LENGTH = 39;

  /**
   * Parses a GID in sysfs's spelling or as an IP address. Never asks DNS.
   *
   * @throws IllegalArgumentException if the text is neither
   */
  public static Gid parse(String text) {
    if (text.length() == SYSFS_LENGTH && Hex.isGroups(text, 4)) {
      String digits = text.replace(":", "");
      return new Gid(
          HexFormat.fromHexDigitsToLong(digits, 0, 16),
          HexFormat.fromHexDigitsToLong(digits, 16, 32));
    }
    checkArgument(
        text.indexOf('%') < 0
            && CharMatcher.ascii().matchesAllOf(text)
            && InetAddresses.isInetAddress(text),
        "expected a GID of eight hexadecimal groups, not \"%s\"",
        text);
    return of(InetAddresses.forString(text));
  }

  /** Returns the GID that RoCE gives to an IP address. */
  public static Gid of(InetAddress address) {
    ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
    return bytes.remaining() == 4
        ? new Gid(0, 0xffff_0000_0000L | Integer.toUnsignedLong(bytes.getInt()))
        : new Gid(bytes.getLong(), bytes.getLong());
  }

  /** Returns whether all bits are zero, as in an unused slot. */
  public boolean isZero() {
    return prefix == 0 && interfaceId == 0;
  }

  /** Returns whether this has the form {@code ::ffff:a.b.c.d}. */
  public boolean isIpv4Mapped() {
    return prefix == 0 && interfaceId >>> 32 == 0xffff;
  }

  /** Returns whether this lies in {@code fe80::/64}. */
  public boolean isLinkLocal() {
    return prefix == 0xfe80L << 48;
  }

  /** Returns the sixteen bytes, in network order. */
  public byte[] toByteArray() {
    return ByteBuffer.allocate(16).putLong(prefix).putLong(interfaceId).array();
  }

  @Override
  public int compareTo(Gid other) {
    int order = Long.compareUnsigned(prefix, other.prefix);
    return order != 0 ? order : Long.compareUnsigned(interfaceId, other.interfaceId);
  }

  /** Returns the GID as sysfs spells it: eight groups, never shortened. */
  @Override
  public String toString() {
    return Hex.groups(prefix) + ":" + Hex.groups(interfaceId);
  }
}
