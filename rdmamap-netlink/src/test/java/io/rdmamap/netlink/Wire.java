package io.rdmamap.netlink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.nldev.Nldev;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes replies byte by byte, including those that no kernel should send. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer is allocated by buffer().
final class Wire {
  /** The sequence number that {@link ScriptedKernel} replaces with the request's. */
  static final int CURRENT = 0x5eed5eed;

  private Wire() {}

  static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
  }

  static byte[] attribute(int type, byte[]... parts) {
    byte[] payload = Bytes.concat(parts);
    ByteBuffer out = buffer(Attributes.align(4 + payload.length));
    return out.putShort((short) (4 + payload.length)).putShort((short) type).put(payload).array();
  }

  static byte[] u8(int type, int value) {
    return attribute(type, new byte[] {(byte) value});
  }

  static byte[] u32(int type, int value) {
    return attribute(type, buffer(4).putInt(value).array());
  }

  static byte[] u64(int type, long value) {
    return attribute(type, buffer(8).putLong(value).array());
  }

  static byte[] string(int type, String value) {
    return attribute(type, (value + "\0").getBytes(UTF_8));
  }

  static byte[] message(int type, int sequence, byte[]... parts) {
    byte[] body = Bytes.concat(parts);
    ByteBuffer out = buffer(16 + body.length).putInt(16 + body.length).putShort((short) type);
    return out.putShort((short) 0).putInt(sequence).putInt(0).put(body).array();
  }

  static byte[] reply(int command, byte[]... attributes) {
    return message(0x1400 + command, CURRENT, attributes);
  }

  static byte[] done(int status) {
    return message(3, CURRENT, buffer(4).putInt(status).array());
  }

  static byte[] error(int status) {
    return message(2, CURRENT, buffer(20).putInt(status).array());
  }

  static byte[] cmIds(byte[]... entries) {
    return reply(Nldev.CM_ID_GET, attribute(Nldev.CM_ID_TABLE, entries));
  }

  static byte[] cmId(int id, int state, byte[]... more) {
    return attribute(
        Nldev.CM_ID_ENTRY,
        u32(Nldev.CM_IDN, id),
        u32(Nldev.PS, 0x106),
        u8(Nldev.STATE, state),
        Bytes.concat(more));
  }
}
