package io.rdmamap.internal.settings;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.UnsignedInts;
import io.rdmamap.placement.Subnet;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;

/** A route with no gateway, as a line of {@code /proc/net/route} has it. */
public record Route(String netdev, Subnet subnet) {
  private static final int MASK_FIELD = 7;

  /**
   * Parses a line.
   *
   * @throws IllegalArgumentException if it is no route
   */
  public static Route parse(String line) {
    List<String> fields = Fields.of(line, MASK_FIELD + 1);
    int address = UnsignedInts.parseUnsignedInt(fields.get(1), 16);
    int mask = UnsignedInts.parseUnsignedInt(fields.get(MASK_FIELD), 16);
    // The numbers are in the byte order of the host, which the mask shows.
    boolean bigEndian = Integer.bitCount(mask) == Integer.numberOfLeadingZeros(~mask);
    InetAddress first =
        InetAddresses.fromInteger(bigEndian ? address : Integer.reverseBytes(address));
    return new Route(fields.get(0), Subnet.of(first, Integer.bitCount(mask)));
  }

  /** Returns whether this leads to the netdev's neighbours, and not to one host or to all. */
  public boolean isToSubnet() {
    return subnet.prefixLength() > 0 && subnet.prefixLength() < Integer.SIZE;
  }

  /** Returns the line of a route {@linkplain #isToSubnet to a subnet} on a little-endian host. */
  public String line() {
    return String.format(
        Locale.ROOT,
        "%s\t%08X\t00000000\t0001\t0\t0\t0\t%08X\t0\t0\t0",
        netdev,
        Integer.reverseBytes(InetAddresses.coerceToInteger(subnet.address())),
        Integer.reverseBytes(-1 << (Integer.SIZE - subnet.prefixLength())));
  }
}
