package io.rdmamap.testkit.internal.sysfs;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** What sets one host of a fleet apart: each number has its own ranges of GUIDs and addresses. */
public final class Identity {
  private static final int MOST_HOSTS = 4096;

  private final int index;
  private final Map<Integer, Integer> subnets = new HashMap<>();

  public Identity(int number) {
    this.index = check(number) - 1;
  }

  public static int check(int number) {
    checkArgument(
        number >= 1 && number <= MOST_HOSTS, "%s is not from 1 to %s", number, MOST_HOSTS);
    return number;
  }

  public String hostName() {
    return String.format(Locale.ROOT, "node%02d", index + 1);
  }

  public String bootId() {
    return new UUID(0x4000, 0x8000_0000_0000_0001L + index).toString();
  }

  public long guid(long ofFirstHost) {
    return ofFirstHost + ((long) index << 20);
  }

  public long mac(long ofFirstHost) {
    return ofFirstHost + ((long) index << 12);
  }

  /** A subnet has too few LIDs for the largest fleets, where they repeat. */
  public int lid(int ofFirstHost) {
    return (ofFirstHost - 1 + 32 * index) % 0xbfff + 1;
  }

  /** Gives a host a /24 of 10.0.0.0/8 for each of the first host's, as a routed fabric does. */
  public InetAddress address(InetAddress ofFirstHost) {
    if (index == 0) {
      return ofFirstHost;
    } else if (ofFirstHost instanceof Inet4Address) {
      int bits = InetAddresses.coerceToInteger(ofFirstHost);
      int subnet = subnets.computeIfAbsent(bits >>> 8, unused -> subnets.size());
      checkArgument(subnet < 16, "a numbered host has room for 16 default subnets");
      return InetAddresses.fromInteger(10 << 24 | subnet << 20 | index << 8 | (bits & 0xff));
    }
    // As the MAC address moves, since a link-local address is made from it.
    ByteBuffer bytes = ByteBuffer.wrap(ofFirstHost.getAddress());
    return InetAddresses.forString(Spelling.gid(bytes.getLong(), mac(bytes.getLong())));
  }
}
