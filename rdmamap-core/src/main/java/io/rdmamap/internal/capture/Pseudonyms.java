package io.rdmamap.internal.capture;

import com.google.common.collect.ImmutableSet;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stand-ins for identifiers. They are numbered in the order of first sight and computed from
 * nothing else, so there is no key to guess, and equal values get equal stand-ins.
 */
public final class Pseudonyms {
  /** udev's names that embed a MAC address or GUID: enx0011..., rocex5254.... */
  private static final Pattern IN_NAME =
      Pattern.compile("(?<=[a-z]x)(?:[0-9a-f]{16}|[0-9a-f]{12})(?![0-9a-f])");

  private static final Pattern GROUPS =
      Pattern.compile("\\p{XDigit}{2}(:\\p{XDigit}{2}){0,31}|\\p{XDigit}{4}(:\\p{XDigit}{4}){0,7}");
  private static final ImmutableSet<Long> LOCAL_PREFIXES =
      ImmutableSet.of(0L, 0xfe800000L, 0xfec00000L);
  private static final long MAC_BITS = 0xffff_ffff_ffffL;
  private static final long LOCAL_BIT = 2L << 40;

  private final Matcher inName = IN_NAME.matcher("");
  private final Map<String, Map<Object, Integer>> seen = new HashMap<>();
  private final Map<List<Object>, Long> flips = new HashMap<>();

  private int ordinal(String kind, Object value) {
    Map<Object, Integer> ordinals = seen.computeIfAbsent(kind, unused -> new HashMap<>());
    ordinals.putIfAbsent(value, ordinals.size());
    return ordinals.get(value);
  }

  long mac(long mac) {
    return mac == 0 || mac == MAC_BITS ? mac : LOCAL_BIT + 1 + ordinal("mac", mac);
  }

  /** A GUID or IPv6 interface ID. One made from a MAC address stays tied to that address. */
  public synchronized long id(long id) {
    if ((id >>> 24 & 0xffff) == 0xfffe) {
      long mac = mac(((id >>> 40) << 24 | (id & 0xffffff)) ^ LOCAL_BIT) ^ LOCAL_BIT;
      return (mac >>> 24) << 40 | 0xfffeL << 24 | (mac & 0xffffff);
    }
    return id == 0 ? 0 : (2L << 56) + 1 + ordinal("id", id);
  }

  /** An IPv4 or IPv6 address, a GID, or a hardware address of 6 or 20 bytes. */
  public synchronized byte[] bytes(byte[] original) {
    ByteBuffer in = ByteBuffer.wrap(original);
    ByteBuffer out = ByteBuffer.allocate(original.length);
    switch (original.length) {
      case 4 -> out.putInt((int) ipv4(Integer.toUnsignedLong(in.getInt())));
      case 6 -> {
        long mac = mac(Short.toUnsignedLong(in.getShort()) << 32 | (in.getInt() & 0xffffffffL));
        out.putShort((short) (mac >>> 32)).putInt((int) mac);
      }
      case 16 -> gid(in.getLong(), in.getLong(), out);
      case 20 -> { // IPoIB: flags and a queue pair, then a GID.
        out.putInt(in.getInt());
        gid(in.getLong(), in.getLong(), out);
      }
      default -> {} // Of no known kind, so it becomes zeros.
    }
    return out.array();
  }

  private void gid(long prefix, long id, ByteBuffer out) {
    long network = prefix >>> 32;
    if (prefix == 0 && id >>> 32 == 0xffff) {
      out.putLong(0).putLong(0xffffL << 32 | ipv4(id & 0xffffffffL));
    } else if (prefix == 0 && id == 1) {
      out.putLong(0).putLong(1);
    } else if (LOCAL_PREFIXES.contains(network) && (network != 0 || prefix == 0)) {
      out.putLong(prefix).putLong(id(id));
    } else {
      int n = ordinal("ipv6", network);
      long standIn = n == 0 ? 0x20010db8L : 0x3fff0000L + n; // Both are for documentation.
      out.putLong(standIn << 32 | keepingPrefixes("ipv6", prefix, 32, 1)).putLong(id(id));
    }
  }

  private long ipv4(long address) {
    long first = address >>> 24;
    if (address == 0 || first == 127 || (first >= 224 && first < 240)) {
      return address;
    } else if (address >>> 16 == 0xa9fe) { // Link-local, which GID choice treats apart.
      return 0xa9fe0000L | keepingPrefixes("link-local", address, 16, 0x0155);
    }
    return (10L + ordinal("ipv4", first) % 117) << 24 | keepingPrefixes("ipv4", address, 24, 0x55);
  }

  /**
   * Replaces the low bits so that two values share as long a prefix as they did, which keeps
   * subnets apart and together. The first value to pass each branch follows the template.
   */
  private long keepingPrefixes(String kind, long value, int bits, long template) {
    long result = 0;
    for (int bit = bits - 1; bit >= 0; bit--) {
      long mask = 1L << bit;
      List<Object> branch = List.of(kind, bit, value >>> (bit + 1));
      result |= (value & mask) ^ flips.computeIfAbsent(branch, unused -> (value ^ template) & mask);
    }
    return result;
  }

  /** An iWARP port's GID is its MAC address, then zeros. */
  String iwarpGid(String gid) {
    String zeros = ":0000".repeat(5);
    return gid.length() == 39 && gid.endsWith(zeros)
        ? groups(gid.substring(0, 14)) + zeros
        : groups(gid);
  }

  String hostName(String name) {
    return "host" + (1 + ordinal("host", name));
  }

  /** Replaces the identifiers inside device and netdev names, wherever the text has them. */
  public synchronized String names(String text) {
    return inName
        .reset(text)
        .replaceAll(
            found -> {
              int digits = found.group().length();
              long value = HexFormat.fromHexDigitsToLong(found.group());
              return HexFormat.of().toHexDigits(digits == 12 ? mac(value) : id(value), digits);
            });
  }

  /** A GUID, GID or hardware address in groups of hex digits; "masked" for other text. */
  public synchronized String groups(String text) {
    if (!GROUPS.matcher(text).matches()) {
      return text.isEmpty() ? "" : "masked";
    }
    byte[] original = HexFormat.of().parseHex(text.replace(":", ""));
    byte[] masked =
        original.length == 8
            ? ByteBuffer.allocate(8).putLong(id(ByteBuffer.wrap(original).getLong())).array()
            : bytes(original);
    StringBuilder out = new StringBuilder(HexFormat.of().formatHex(masked));
    for (int colon = text.indexOf(':'); colon >= 0; colon = text.indexOf(':', colon + 1)) {
      out.insert(colon, ':');
    }
    return out.toString();
  }
}
