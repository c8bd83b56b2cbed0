package io.rdmamap.testkit.internal.sysfs;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Identifiers as sysfs prints them. */
public final class Spelling {
  static final String NO_GID = gid(0, 0);
  public static final long LINK_LOCAL = 0xfe80L << 48;

  private Spelling() {}

  public static String hex(long value, int digits) {
    return HexFormat.of().toHexDigits(value, digits);
  }

  public static String guid(long guid) {
    return String.join(
        ":", hex(guid >>> 48, 4), hex(guid >>> 32, 4), hex(guid >>> 16, 4), hex(guid, 4));
  }

  public static String gid(long prefix, long id) {
    return guid(prefix) + ":" + guid(id);
  }

  public static String gid(InetAddress address) {
    ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
    return bytes.remaining() == 4
        ? gid(0, 0xffffL << 32 | Integer.toUnsignedLong(bytes.getInt()))
        : gid(bytes.getLong(), bytes.getLong());
  }

  public static String mac(long mac) {
    return HexFormat.ofDelimiter(":").formatHex(ByteBuffer.allocate(8).putLong(mac).array(), 2, 8);
  }

  static String ipoibAddress(int queuePair, long portGuid) {
    byte[] bytes =
        ByteBuffer.allocate(20).putInt(queuePair).putLong(LINK_LOCAL).putLong(portGuid).array();
    return HexFormat.ofDelimiter(":").formatHex(bytes);
  }

  /** The modified EUI-64 of a MAC address, from which RoCE makes its default GID. */
  public static long eui64(long mac) {
    return ((mac >>> 24) << 40 | 0xfffeL << 24 | (mac & 0xffffff)) ^ (2L << 56);
  }
}
