package io.rdmamap.testkit.fabric;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.device.LinkRate;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Answers GetTable for node, port, link and path records, and Get for ClassPortInfo, as opensm
 * does.
 */
final class Administrator {
  private static final int HEADER = 56;
  private static final int CLASS_PORT_INFO = 0x01;
  private static final int PATHS = 0x35;
  private static final int NODES = 0x11;
  private static final int PORTS = 0x12;
  private static final int LINKS = 0x20;
  private static final List<Integer> WIDTHS = List.of(1, 4, 8, 12, 2);
  private static final List<String> SPEEDS =
      List.of("SDR", "DDR", "QDR", "FDR", "EDR", "HDR", "NDR", "XDR");

  private Administrator() {}

  static LinkRate checked(String text) {
    LinkRate rate = LinkRate.parse(text);
    checkArgument(
        WIDTHS.contains(rate.width().orElse(0)) && SPEEDS.contains(rate.speed().orElse("")),
        "expected a rate such as 100 Gb/sec (4X EDR), not %s",
        text);
    return rate;
  }

  static @Nullable ByteBuffer answer(SubnetState subnet, FakeNodePort asker, byte[] mad) {
    ByteBuffer request = ByteBuffer.wrap(mad);
    if (subnet.busyFor > 0) {
      subnet.busyFor--;
      return ByteBuffer.wrap(mad.clone()).putShort(4, (short) 1);
    }
    int attribute = request.getChar(16);
    if (attribute == CLASS_PORT_INFO) {
      return ByteBuffer.wrap(mad.clone());
    } else if (subnet.key != 0 && request.getLong(36) != subnet.key) {
      return null;
    } else if (attribute == PATHS) {
      FakeNodePort to = subnet.byLid.get((int) request.getChar(HEADER + 40));
      int key = to == null ? 0 : asker.keyFor(to);
      return ByteBuffer.wrap(mad.clone())
          .putShort(44, (short) 8)
          .putShort(HEADER + 50, (short) key)
          .limit(key == 0 ? HEADER : HEADER + 64);
    }
    long mask = request.getLong(48);
    Collection<FakeNodePort> addresses =
        (mask & 1) == 0
            ? subnet.byLid.values()
            : Optional.ofNullable(subnet.byLid.get((int) request.getChar(HEADER))).stream()
                .toList();
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    reply.write(mad, 0, HEADER);
    for (FakeNodePort address : addresses) {
      if (!asker.sees(address)) {
        continue;
      }
      if (attribute == NODES) {
        if (((mask & (1 << 7)) == 0 || request.getLong(HEADER + 16) == address.node.guid().bits())
            && ((mask & (1 << 8)) == 0 || request.getLong(HEADER + 24) == portGuid(address))
            && subnet.reaches(address)) {
          reply.writeBytes(node(address));
        }
      } else if (subnet.reaches(address)) {
        int last = address.node.isSwitch ? address.node.portCount() : address.number;
        for (int number = address.number; number <= last; number++) {
          FakeNodePort port = address.node.port(number);
          if ((mask & 2) == 0 || number == Byte.toUnsignedInt(request.get(HEADER + 2))) {
            reply.writeBytes(attribute == LINKS ? link(asker, port) : port(port));
          }
        }
      }
    }
    int words = attribute == NODES ? 14 : attribute == PORTS ? 9 : 1;
    return ByteBuffer.wrap(reply.toByteArray()).putShort(44, (short) words);
  }

  private static long portGuid(FakeNodePort port) {
    return port.node.guid().bits() + (port.node.portCount() == 1 ? 0 : port.number);
  }

  private static byte[] node(FakeNodePort port) {
    FakeNode node = port.node;
    return ByteBuffer.allocate(112)
        .putShort(0, (short) port.lid)
        .put(4, new byte[] {1, 1, (byte) (node.isSwitch ? 2 : 1), (byte) node.portCount()})
        .putLong(8, node.guid().bits())
        .putLong(16, node.guid().bits())
        .putLong(24, portGuid(port))
        .put(40, (byte) port.number)
        .put(44, node.description.getBytes(UTF_8))
        .array();
  }

  private static byte[] link(FakeNodePort asker, FakeNodePort port) {
    FakeNodePort peer = port.peer;
    if (peer == null || !port.hasLink() || !asker.sees(peer) || !isListed(port, peer)) {
      return new byte[0];
    }
    return ByteBuffer.allocate(8)
        .putShort((short) port.address().lid)
        .put((byte) port.number)
        .put((byte) peer.number)
        .putShort((short) peer.address().lid)
        .array();
  }

  /** The ends must share a key, and a switch's port has those of the adapter that it faces. */
  private static boolean isListed(FakeNodePort a, FakeNodePort b) {
    FakeNodePort one = a.node.isSwitch && !b.node.isSwitch ? b : a;
    return one.keyFor(b.node.isSwitch && !a.node.isSwitch ? a : b) != 0;
  }

  private static byte[] port(FakeNodePort port) {
    ByteBuffer record = ByteBuffer.allocate(72);
    record.putShort((short) port.address().lid).put((byte) port.number);
    int widths = 0;
    for (int bit = 0; bit < WIDTHS.size(); bit++) {
      widths |= WIDTHS.get(bit) <= port.best().width().orElse(0) ? 1 << bit : 0;
    }
    int speeds = 2 * speedBit(port.best()) - 1;
    int speed = speedBit(port.rate());
    // The first field says QDR once an extended speed is in use, and the second NDR at XDR.
    int first = Math.min(speed, 4);
    int extended = Math.min(speed >> 3, 8);
    record
        .slice(4, 64)
        .put(29, (byte) widths)
        .put(30, (byte) widths)
        .put(31, (byte) (1 << Math.max(0, WIDTHS.indexOf(port.rate().width().orElse(0)))))
        .put(32, (byte) ((speeds & 7) << 4 | (port.hasLink() || port.number == 0 ? 4 : 1)))
        .put(35, (byte) (first << 4 | (speeds & 7)))
        .put(56, (byte) ((speed >> 7) << 5 | (speeds >> 7) << 3 | speeds >> 7))
        .put(62, (byte) (extended << 4 | ((speeds >> 3) & 15)));
    if (port.equals(port.address())) {
      // The capability masks, which say that the extended speeds are valid.
      record.putInt(4 + 20, 0xc000).putShort(4 + 60, (short) 0x1c30);
    }
    return record.array();
  }

  /** FDR10 is a vendor's own, and shows as QDR. */
  private static int speedBit(LinkRate rate) {
    return 1 << Math.max(0, SPEEDS.indexOf(rate.speed().orElse("SDR").replace("FDR10", "QDR")));
  }
}
