package io.rdmamap.placement;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import io.rdmamap.internal.name.Addresses;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;

/**
 * A range of IPv4 or IPv6 addresses, such as {@code 10.0.0.0/8}.
 *
 * @param address the lowest address
 * @param prefixLength the number of leading bits that all its addresses share
 */
public record Subnet(InetAddress address, int prefixLength) {
  /** Drops the bits past the prefix. */
  public Subnet {
    int bits = address.getAddress().length * Byte.SIZE;
    checkArgument(
        prefixLength >= 0 && prefixLength <= bits,
        "the prefix length of %s is from 0 to %s, not %s",
        InetAddresses.toAddrString(address),
        bits,
        prefixLength);
    address = Addresses.of(masked(address, prefixLength));
  }

  /**
   * Parses CIDR notation; an address alone is a subnet of one. Bits past the prefix are dropped.
   * Never asks DNS.
   *
   * @throws IllegalArgumentException if the text is not a subnet
   */
  public static Subnet parse(String text) {
    List<String> parts = Splitter.on('/').limit(2).trimResults().splitToList(text);
    String literal = parts.get(0);
    checkArgument(
        literal.indexOf('%') < 0
            && CharMatcher.ascii().matchesAllOf(literal)
            && InetAddresses.isInetAddress(literal),
        "expected a subnet such as 10.0.0.0/8 or 2001:db8::/32, not \"%s\"",
        text);
    InetAddress address = InetAddresses.forString(literal);
    int bits = address.getAddress().length * Byte.SIZE;
    if (parts.size() == 1) {
      return of(address, bits);
    }
    Integer length = Ints.tryParse(parts.get(1));
    checkArgument(length != null, "expected a prefix length after the slash in \"%s\"", text);
    // ::ffff:10.0.0.0/104 is an IPv4 subnet, as a GID spells it.
    boolean mapped = bits == 32 && literal.contains(":") && length >= 96;
    return of(address, mapped ? length - 96 : length);
  }

  /** Returns the addresses whose first {@code prefixLength} bits are those of {@code address}. */
  public static Subnet of(InetAddress address, int prefixLength) {
    return new Subnet(address, prefixLength);
  }

  private static byte[] masked(InetAddress address, int prefixLength) {
    byte[] bytes = address.getAddress();
    for (int i = 0; i < bytes.length; i++) {
      int kept = Math.max(0, Math.min(Byte.SIZE, prefixLength - i * Byte.SIZE));
      bytes[i] = (byte) (bytes[i] & (0xff00 >> kept));
    }
    return bytes;
  }

  /** Returns whether an address lies in the range. One of the other family never does. */
  public boolean contains(InetAddress other) {
    return Arrays.equals(masked(other, prefixLength()), address().getAddress());
  }

  /** Returns CIDR notation. */
  @Override
  public String toString() {
    return InetAddresses.toAddrString(address()) + "/" + prefixLength();
  }
}
