package io.rdmamap.netlink.internal.message;

import static io.rdmamap.netlink.internal.message.QueryFailure.malformed;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * A cursor over netlink attributes. Every length is checked against the enclosing one before it is
 * used, so no reply can make it read out of bounds, loop, or allocate more than the datagram's
 * size.
 */
public final class Attributes {
  static final int HEADER = 4;
  private static final int TYPE_MASK = 0x3fff;

  private final ByteBuffer data;
  private final int end;
  private final int first;
  private int next;
  private int start;
  private int length;

  /** A bit for each type that is present, modulo 32, so that few searches are in vain. */
  private int present;

  public Attributes(ByteBuffer data, int from, int end) {
    this.data = data;
    this.first = from;
    this.next = from;
    this.end = end;
  }

  public static int align(int length) {
    return (length + 3) & ~3;
  }

  /** Moves to the next attribute, if there is one. */
  public boolean next() {
    int left = end - next;
    if (left <= 0) {
      return false;
    }
    if (left < HEADER) {
      throw malformed("an attribute's header is cut off after " + left + " bytes");
    }
    int size = Short.toUnsignedInt(data.getShort(next));
    start = next + HEADER;
    if (size < HEADER || size > left) {
      throw malformed(
          "attribute " + type() + " claims " + size + " bytes where " + left + " remain");
    }
    length = size - HEADER;
    next += align(size);
    return true;
  }

  /** Moves on to the next attribute of this type, if there is one. */
  public boolean next(int wanted) {
    while (next()) {
      if (type() == wanted) {
        return true;
      }
    }
    return false;
  }

  /** Checks all the attributes, so that {@link #has} can then go to any. */
  public Attributes indexed() {
    while (next()) {
      present |= 1 << type();
    }
    return this;
  }

  /** Moves to the attribute of this type, if there is one. The kernel's order is the fastest. */
  public boolean has(int wanted) {
    if ((present & (1 << wanted)) == 0) {
      return false;
    } else if (next(wanted)) {
      return true;
    }
    next = first;
    return next(wanted);
  }

  /** As {@link #has}, for one that every kernel sends. */
  public Attributes require(int wanted, String otherwise) {
    if (!has(wanted)) {
      throw malformed(otherwise);
    }
    return this;
  }

  public OptionalInt optionalU31(int wanted) {
    return has(wanted) ? OptionalInt.of(u31()) : OptionalInt.empty();
  }

  public OptionalLong optionalU32(int wanted) {
    return has(wanted) ? OptionalLong.of(u32()) : OptionalLong.empty();
  }

  public int type() {
    return data.getShort(start - 2) & TYPE_MASK;
  }

  public Attributes nested() {
    return new Attributes(data, start, start + length);
  }

  public int u8() {
    return Byte.toUnsignedInt(data.get(payload(1)));
  }

  public long u32() {
    return Integer.toUnsignedLong(data.getInt(payload(4)));
  }

  /** A 32-bit value that the kernel keeps small, such as a port, a PID or a depth. */
  public int u31() {
    long value = u32();
    if (value > Integer.MAX_VALUE) {
      throw malformed("attribute " + type() + " has the impossible value " + value);
    }
    return (int) value;
  }

  public long u64() {
    return data.getLong(payload(8));
  }

  public String string() {
    int size = 0;
    while (size < length && data.get(start + size) != 0) {
      size++;
    }
    return new String(data.array(), data.arrayOffset() + start, size, UTF_8);
  }

  /** Returns the payload as a structure of at least this size, in the host's byte order. */
  public ByteBuffer struct(int atLeast) {
    return data.slice(payload(atLeast), length).order(data.order());
  }

  private int payload(int needed) {
    if (length < needed) {
      throw malformed("attribute " + type() + " has " + length + " bytes but needs " + needed);
    }
    return start;
  }
}
