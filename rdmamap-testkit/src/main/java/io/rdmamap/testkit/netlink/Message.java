package io.rdmamap.testkit.netlink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.netlink.CmAddress;
import java.net.Inet6Address;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * Writes one netlink message. It shares no code with the decoder, so that a mistake in one does not
 * hide a mistake in the other.
 */
final class Message {
  /** The kernel fills a page of a dump to just under 32 KiB. */
  private static final int PAGE = 32 * 1024;

  private static final int LARGEST_ENTRY = 1024;

  private ByteBuffer out = ByteBuffer.allocate(256).order(ByteOrder.nativeOrder());
  private final Deque<Integer> nests = new ArrayDeque<>();

  Message(int type, int sequence) {
    out.putInt(0).putShort((short) type).putShort((short) 0).putInt(sequence).putInt(0);
  }

  /** Returns an error or the end of a dump. */
  static byte[] status(int type, int sequence, int errno) {
    var message = new Message(type, sequence);
    message.out.putInt(-errno);
    return message.toBytes();
  }

  boolean isFull() {
    return out.position() > PAGE - LARGEST_ENTRY;
  }

  Message u8(int type, int value) {
    return bytes(type, new byte[] {(byte) value});
  }

  Message u32(int type, long value) {
    header(type, 4).putInt((int) value);
    return this;
  }

  Message u32(int type, OptionalInt value) {
    return value.isPresent() ? u32(type, value.getAsInt()) : this;
  }

  Message u32(int type, OptionalLong value) {
    return value.isPresent() ? u32(type, value.getAsLong()) : this;
  }

  Message u64(int type, long value) {
    header(type, 8).putLong(value);
    return this;
  }

  Message string(int type, String value) {
    return bytes(type, (value + "\0").getBytes(UTF_8));
  }

  Message address(int type, CmAddress address) {
    ByteBuffer host = ByteBuffer.allocate(128).order(ByteOrder.nativeOrder());
    ByteBuffer network = ByteBuffer.wrap(host.array()).putShort(2, (short) address.port());
    byte[] gid = address.gid().toByteArray();
    if (address.ipAddress().isEmpty()) {
      host.putShort((short) 27);
      network.putShort(2, (short) address.partitionKey().orElseThrow()).put(8, gid);
      network.putLong(24, address.serviceId().orElseThrow()).putLong(32, -1);
    } else if (address.ipAddress().get() instanceof Inet6Address) {
      host.putShort((short) 10).putInt(24, address.scopeId().orElse(0));
      network.put(8, gid);
    } else {
      host.putShort((short) 2);
      network.put(4, gid, 12, 4);
    }
    return bytes(type, host.array());
  }

  Message begin(int type) {
    nests.push(out.position());
    header(type, 0);
    return this;
  }

  Message end() {
    int start = nests.pop();
    out.putShort(start, (short) (out.position() - start));
    return this;
  }

  byte[] toBytes() {
    return Arrays.copyOf(out.putInt(0, out.position()).array(), out.position());
  }

  private Message bytes(int type, byte[] payload) {
    header(type, payload.length).put(payload).position((out.position() + 3) & ~3);
    return this;
  }

  private ByteBuffer header(int type, int length) {
    if (out.remaining() < length + 8) {
      out = ByteBuffer.allocate(2 * out.capacity() + length).order(out.order()).put(out.flip());
    }
    return out.putShort((short) (length + 4)).putShort((short) type);
  }
}
