package io.rdmamap.netlink.internal.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.rdmamap.internal.call.PushSource.Receiver;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.message.Query;
import io.rdmamap.netlink.internal.message.QueryFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Finds whom a uevent or a routing message is about. What it says of them is read from sysfs. */
final class Announcements {
  private static final int HEADER = 16;
  private static final int NEWLINK = 16;
  private static final int DELLINK = 17;
  private static final int GETLINK = 18;
  private static final int NEWADDR = 20;
  private static final int DELADDR = 21;
  private static final int LINK_BYTES = 16;
  private static final int ADDRESS_BYTES = 8;
  private static final int IFLA_IFNAME = 3;
  private static final int IFLA_EXT_MASK = 29;
  private static final int SKIP_STATS = 1 << 3;

  /** In both {@code ifinfomsg} and {@code ifaddrmsg}. */
  private static final int INDEX_OFFSET = 4;

  interface Sender {
    void send(byte[] datagram) throws IOException;
  }

  private Announcements() {}

  /** A uevent is {@code ACTION@DEVPATH} and then variables, each ended by a NUL. */
  static void uevent(ByteBuffer data, Receiver receiver) {
    List<String> fields = Splitter.on('\0').splitToList(UTF_8.decode(data));
    if (fields.contains("SUBSYSTEM=infiniband")) {
      receiver.device(fields.get(0).substring(fields.get(0).lastIndexOf('/') + 1));
    }
  }

  /**
   * An address names its netdev by index alone. The kernel is asked for that link, and answers on
   * the same socket as if it were announcing it; a link that has gone was announced anyway.
   */
  static void route(ByteBuffer data, Receiver receiver, Sender kernel) throws IOException {
    for (int at = 0; at < data.limit(); ) {
      int left = data.limit() - at;
      int length = left < HEADER ? 0 : data.getInt(at);
      if (length < HEADER || length > left) {
        throw QueryFailure.malformed("a message claims " + length + " bytes of " + left);
      }
      int type = data.getShort(at + 4);
      if (type == NEWLINK || type == DELLINK) {
        Attributes link = new Attributes(data, at + HEADER + LINK_BYTES, at + length);
        if (link.next(IFLA_IFNAME)) {
          receiver.netdev(link.string());
        }
      } else if ((type == NEWADDR || type == DELADDR) && length >= HEADER + ADDRESS_BYTES) {
        ByteBuffer link = ByteBuffer.allocate(LINK_BYTES).order(ByteOrder.nativeOrder());
        link.putInt(INDEX_OFFSET, data.getInt(at + HEADER + INDEX_OFFSET));
        kernel.send(Query.single(GETLINK, link.array()).with(IFLA_EXT_MASK, SKIP_STATS).encode(0));
      }
      at += Attributes.align(length);
    }
  }
}
