package io.rdmamap.netlink.internal.message;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A netlink request of any protocol, which only reads. Immutable. */
public final class Query {
  static final int HEADER = 16;

  private static final int REQUEST = 0x1;
  private static final int DUMP = 0x300;
  private static final int NESTED = 0x8000;

  private final int type;
  private final boolean isDump;
  private final int fixedBytes;
  private final byte[] body;

  private Query(int type, boolean isDump, int fixedBytes, byte[] body) {
    this.type = type;
    this.isDump = isDump;
    this.fixedBytes = fixedBytes;
    this.body = body;
  }

  /** Returns a request whose reply is any number of messages. */
  public static Query dump(int type, byte... fixed) {
    return new Query(type, true, fixed.length, fixed.clone());
  }

  /**
   * Returns a request whose reply is one message.
   *
   * @param fixed the protocol's own header, if it has one; the reply's is of the same size
   */
  public static Query single(int type, byte... fixed) {
    return new Query(type, false, fixed.length, fixed.clone());
  }

  public Query with(int attribute, int u32) {
    return with(attribute, buffer(Integer.BYTES).putInt(u32).array());
  }

  public Query with(int attribute, byte[] payload) {
    int size = Attributes.HEADER + payload.length;
    ByteBuffer out = ByteBuffer.allocate(Attributes.align(size)).order(ByteOrder.nativeOrder());
    out.putShort((short) size).putShort((short) attribute).put(payload);
    return new Query(type, isDump, fixedBytes, Bytes.concat(body, out.array()));
  }

  /** Adds the attributes of another query, which has no header of its own, as one nest. */
  public Query withNest(int attribute, Query inner) {
    return with(attribute | NESTED, inner.body);
  }

  int type() {
    return type;
  }

  public boolean isDump() {
    return isDump;
  }

  /** Returns where the attributes of a reply's message start. */
  int attributesOffset() {
    return HEADER + fixedBytes;
  }

  public byte[] encode(int sequence) {
    return buffer(HEADER + body.length)
        .putInt(HEADER + body.length)
        .putShort((short) type)
        .putShort((short) (isDump ? REQUEST | DUMP : REQUEST))
        .putInt(sequence)
        .putInt(0)
        .put(body)
        .array();
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
  }
}
