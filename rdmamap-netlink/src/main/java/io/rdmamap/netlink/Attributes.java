package io.rdmamap.netlink;

import static io.rdmamap.netlink.RequestFailure.malformed;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.netlink.CmAddress.Family;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over netlink attributes. Every length is checked against the enclosing one before it is
 * used, so no reply can make it read out of bounds, loop, or allocate more than the datagram's
 * size.
 */
final class Attributes {
  private static final int HEADER = 4;
  private static final int TYPE_MASK = 0x3fff;
  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;
  private static final int AF_IB = 27;

  private final ByteBuffer data;
  private final int end;
  private int next;
  private int type;
  private int start;
  private int length;

  Attributes(ByteBuffer data, int from, int end) {
    this.data = data;
    this.next = from;
    this.end = end;
  }

  static int align(int length) {
    return (length + 3) & ~3;
  }

  /** Moves to the next attribute, if there is one. */
  boolean next() {
    int left = end - next;
    if (left <= 0) {
      return false;
    }
    if (left < HEADER) {
      throw malformed("an attribute's header is cut off after " + left + " bytes");
    }
    int size = Short.toUnsignedInt(data.getShort(next));
    type = data.getShort(next + 2) & TYPE_MASK;
    if (size < HEADER || size > left) {
      throw malformed("attribute " + type + " claims " + size + " bytes where " + left + " remain");
    }
    start = next + HEADER;
    length = size - HEADER;
    next += align(size);
    return true;
  }

  /** Moves on to the next attribute of this type, if there is one. */
  boolean next(int wanted) {
    while (next()) {
      if (type == wanted) {
        return true;
      }
    }
    return false;
  }

  int type() {
    return type;
  }

  Attributes nested() {
    return new Attributes(data, start, start + length);
  }

  int u8() {
    return Byte.toUnsignedInt(data.get(payload(1)));
  }

  long u32() {
    return Integer.toUnsignedLong(data.getInt(payload(4)));
  }

  /** A 32-bit value that the kernel keeps small, such as a port, a PID or a depth. */
  int u31() {
    long value = u32();
    if (value > Integer.MAX_VALUE) {
      throw malformed("attribute " + type + " has the impossible value " + value);
    }
    return (int) value;
  }

  long u64() {
    return data.getLong(payload(8));
  }

  String string() {
    int size = 0;
    while (size < length && data.get(start + size) != 0) {
      size++;
    }
    return new String(data.array(), data.arrayOffset() + start, size, UTF_8);
  }

  /** A {@code sockaddr}; null if its family is not one that rdma_cm has today. */
  @Nullable CmAddress address() {
    return switch (data.getShort(payload(2))) {
      case AF_INET ->
          new CmAddress(Family.IPV4, 0, 0xffff_0000_0000L | network(4, 4), network(2, 2), 0);
      case AF_INET6 -> {
        int scope = data.getInt(payload(28) + 24);
        yield new CmAddress(Family.IPV6, network(8, 8), network(16, 8), network(2, 2), scope);
      }
      case AF_IB ->
          new CmAddress(
              Family.IB, network(8, 8), network(16, 8), network(24, 8), (int) network(2, 2));
      default -> null;
    };
  }

  /** Reads an unsigned big-endian number of 2, 4 or 8 bytes. */
  private long network(int offset, int bytes) {
    int at = payload(offset + bytes) + offset;
    if (bytes == Long.BYTES) {
      long value = data.getLong(at);
      return data.order() == ByteOrder.BIG_ENDIAN ? value : Long.reverseBytes(value);
    }
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = value << 8 | Byte.toUnsignedInt(data.get(at + i));
    }
    return value;
  }

  private int payload(int needed) {
    if (length < needed) {
      throw malformed("attribute " + type + " has " + length + " bytes but needs " + needed);
    }
    return start;
  }
}
