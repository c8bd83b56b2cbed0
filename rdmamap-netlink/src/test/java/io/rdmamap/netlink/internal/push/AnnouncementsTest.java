package io.rdmamap.netlink.internal.push;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.call.PushSource;
import io.rdmamap.netlink.internal.message.Query;
import io.rdmamap.netlink.internal.message.QueryFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnnouncementsTest {
  private final List<String> heard = new ArrayList<>();
  private final PushSource.Receiver receiver =
      new PushSource.Receiver() {
        @Override
        public void device(String name) {
          heard.add("device " + name);
        }

        @Override
        public void netdev(String name) {
          heard.add("netdev " + name);
        }

        @Override
        public void overflow() {
          heard.add("overflow");
        }

        @Override
        public void failed(RdmaException cause) {
          throw cause;
        }
      };

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  private void route(byte[] datagram) throws IOException {
    Announcements.route(
        wrap(datagram), receiver, sent -> heard.add("asked for link " + wrap(sent).getInt(20)));
  }

  @Test
  void onlyUeventsOfRdmaDevicesCount() {
    for (String uevent :
        List.of(
            "move@/devices/virtual/infiniband/rxe7\0ACTION=move\0SUBSYSTEM=infiniband\0",
            "add@/devices/virtual/infiniband_verbs/uverbs0\0SUBSYSTEM=infiniband_verbs\0",
            "")) {
      Announcements.uevent(wrap(uevent.getBytes(UTF_8)), receiver);
    }
    assertThat(heard).containsExactly("device rxe7");
  }

  @Test
  void linkIsNamedAndAddressIsAskedAbout() throws IOException {
    byte[] link =
        Query.single(17, new byte[16]).with(4, 1500).with(3, "eth0\0".getBytes(UTF_8)).encode(0);
    route(link);
    route(Query.single(20, wrap(new byte[8]).putInt(4, 9).array()).encode(0));
    assertThat(heard).containsExactly("netdev eth0", "asked for link 9").inOrder();
    assertThrows(QueryFailure.class, () -> route(Arrays.copyOf(link, link.length - 4)));
  }
}
