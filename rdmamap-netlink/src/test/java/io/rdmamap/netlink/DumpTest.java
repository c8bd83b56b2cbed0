package io.rdmamap.netlink;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.netlink.Wire.attribute;
import static io.rdmamap.netlink.Wire.buffer;
import static io.rdmamap.netlink.Wire.cmId;
import static io.rdmamap.netlink.Wire.cmIds;
import static io.rdmamap.netlink.Wire.done;
import static io.rdmamap.netlink.Wire.error;
import static io.rdmamap.netlink.Wire.message;
import static io.rdmamap.netlink.Wire.reply;
import static io.rdmamap.netlink.Wire.string;
import static io.rdmamap.netlink.Wire.u32;
import static io.rdmamap.netlink.Wire.u64;
import static io.rdmamap.netlink.Wire.u8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.netlink.internal.nldev.Nldev;
import io.rdmamap.netlink.internal.nldev.PortNetdev;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class DumpTest {
  private static final int CONNECT = 5;
  private static final int LISTEN = 8;

  private final ScriptedKernel kernel = new ScriptedKernel();
  private final RdmaNetlink netlink = RdmaNetlink.open(kernel.host());

  private static List<Long> ids(Listing<Connection> connections) {
    return connections.entries().stream().map(c -> c.id().orElse(-1)).toList();
  }

  private static byte[] qp(int port, int number, int state, int thread) {
    return attribute(
        Nldev.QP_ENTRY,
        port == 0 ? new byte[0] : u32(Nldev.PORT_INDEX, port),
        u32(Nldev.LQPN, number),
        u8(Nldev.TYPE, 2),
        u8(Nldev.STATE, state),
        u32(Nldev.PID, thread));
  }

  private void qps(int device, byte[]... entries) {
    kernel.on(
        Nldev.QP_GET, device, reply(Nldev.QP_GET, attribute(Nldev.QP_TABLE, entries)), done(0));
  }

  @Test
  void repeatsUnderChurnAreListedOnceWithTheirLatestState() {
    kernel.on(
        Nldev.CM_ID_GET,
        0,
        Bytes.concat(cmIds(cmId(1, CONNECT), cmId(2, CONNECT)), cmIds(cmId(-1, CONNECT))),
        cmIds(),
        Bytes.concat(cmIds(cmId(2, 6), cmId(-1, CONNECT)), done(0)));
    Listing<Connection> connections = netlink.connections();
    assertThat(ids(connections)).containsExactly(1L, 2L, 0xffffffffL).inOrder();
    assertThat(connections.entries().get(1).state()).isEqualTo(ConnectionState.DISCONNECT);
    assertThat(connections.problems()).isEmpty();
  }

  @Test
  void entriesOfAKernelThatSendsNoNumbersAreAllKept() {
    byte[] entry = attribute(Nldev.CM_ID_ENTRY, u32(Nldev.PS, 0x106), u8(Nldev.STATE, LISTEN));
    kernel.on(Nldev.CM_ID_GET, 0, cmIds(entry, entry), done(0));
    assertThat(netlink.connections()).hasSize(2);
  }

  @Test
  void eachPortHasItsOwnQp1ButAQpThatGainsAPortIsOneQp() {
    qps(0, qp(0, 17, 0, 10), qp(1, 17, 1, 10), qp(1, 1, 3, 0), qp(2, 1, 3, 0));
    assertThat(netlink.queuePairs().entries().stream().map(q -> q.number() + " " + q.state()))
        .containsExactly("17 INIT", "1 RTS", "1 RTS");
  }

  @Test
  void anErrorInDoneKeepsWhatArrivedAndSparesTheOtherDevice() {
    kernel.on(Nldev.CM_ID_GET, 0, cmIds(cmId(1, CONNECT)), done(-5));
    kernel.on(Nldev.CM_ID_GET, 1, cmIds(cmId(2, CONNECT)), done(0));
    Listing<Connection> connections = netlink.connections();
    assertThat(ids(connections)).containsExactly(1L, 2L);
    assertThat(connections.completeDevices()).containsExactly("a1");
    assertThat(getOnlyElement(connections.problems()).toString())
        .isEqualTo("netlink:a0/cm_id: the kernel answered EIO (input/output error)");
    // A count of part of a list would be wrong.
    assertThat(getOnlyElement(netlink.connectionCounts()).device()).isEqualTo("a1");
    assertThat(kernel.opened).isEqualTo(1);
  }

  @Test
  void unknownAttributesCodesAndStrayMessagesArePassedOver() {
    byte[] entry =
        cmId(
            1,
            42,
            attribute(0),
            u64(999, 1),
            attribute(52, new byte[] {1, 2, 3}),
            attribute(Nldev.SRC_ADDR, buffer(128).putShort((short) 77).array()));
    kernel.on(
        Nldev.CM_ID_GET,
        0,
        message(3, 9999, new byte[4]),
        message(1, Wire.CURRENT),
        error(0),
        reply(
            Nldev.CM_ID_GET, u8(998, 1), attribute(Nldev.CM_ID_TABLE | 0x8000, u8(997, 1), entry)),
        done(0));
    Connection connection = getOnlyElement(netlink.connections());
    assertThat(connection.state().name()).isEqualTo("UNKNOWN_42");
    assertThat(connection.source()).isEmpty();
    assertThat(connection.owner()).isEqualTo(Owner.unknown());
  }

  @Test
  @SuppressWarnings("ByteBufferBackingArray") // Both buffers are freshly allocated.
  void infinibandAndScopedAddressesAreDecoded() {
    var ib = buffer(128).putShort((short) 27).order(ByteOrder.BIG_ENDIAN).putShort((short) 0x8001);
    ib.putInt(0).putLong(0xfe80L << 48).putLong(0x0002c90300000001L).putLong(0x13f1c06);
    var v6 = buffer(128).putShort((short) 10).putInt(24, 5).order(ByteOrder.BIG_ENDIAN);
    v6.putShort((short) 65000).putInt(0).putLong(0xfe80L << 48).putLong(1);
    kernel.on(
        Nldev.CM_ID_GET,
        0,
        cmIds(
            cmId(
                1,
                CONNECT,
                attribute(Nldev.SRC_ADDR, ib.array()),
                attribute(Nldev.DST_ADDR, v6.array()))),
        done(0));
    Connection connection = getOnlyElement(netlink.connections());
    assertThat(connection.source().get().toString())
        .isEqualTo("[fe80::2:c903:0:1]:0x00000000013f1c06/8001");
    assertThat(connection.source().get().port()).isEqualTo(7174);
    assertThat(connection.destination().get().toString()).isEqualTo("[fe80::1%5]:65000");
  }

  @Test
  void aMessageCutAnywhereIsAProblemAndItsSocketIsNotUsedAgain() {
    byte[] whole = cmIds(cmId(1, CONNECT));
    kernel.on(Nldev.CM_ID_GET, 1, whole, done(0));
    for (int length = 1; length < whole.length; length++) {
      kernel.on(Nldev.CM_ID_GET, 0, Arrays.copyOf(whole, length), done(0));
      Listing<Connection> connections = netlink.connections();
      assertThat(getOnlyElement(connections.problems()).message())
          .startsWith("malformed netlink reply");
      assertThat(getOnlyElement(connections).device()).isEqualTo("a1");
      assertThat(kernel.closed).isEqualTo(length);
    }
  }

  @Test
  void aDatagramLargerThanTheBufferIsAProblem() {
    kernel.on(Nldev.CM_ID_GET, 0, new byte[70_000]);
    assertThat(getOnlyElement(netlink.connections().problems()).message())
        .contains("70000 bytes was cut");
  }

  @Test
  void silenceAndEndlessRepliesBothMeetTheTimeLimit() {
    kernel.on(Nldev.CQ_GET, 0, List.of());
    kernel.on(Nldev.CQ_GET, 1, Iterables.cycle(List.of(reply(Nldev.CQ_GET))));
    try (var hasty = RdmaNetlink.open(kernel.host(), Duration.ofMillis(300))) {
      assertThat(hasty.completionQueues().problems().stream().map(p -> p.message()))
          .containsExactly(
              "the kernel did not finish its reply in 300 ms",
              "the kernel did not finish its reply in 300 ms");
    }
    assertThrows(
        IllegalArgumentException.class, () -> RdmaNetlink.open(kernel.host(), Duration.ZERO));
  }

  @Test
  void aSlowLookupOfAnOwnerIsNotBlamedOnTheKernel() {
    qps(0, qp(1, 17, 3, 10));
    kernel.lookupMillis = 1100;
    try (var hasty = RdmaNetlink.open(kernel.host(), Duration.ofSeconds(1))) {
      assertThat(hasty.queuePairs().problems()).isEmpty();
    }
  }

  @Test
  void aPortDumpThatEndsEarlyWithSuccessIsIncomplete() {
    byte[] first = reply(Nldev.PORT_GET, u32(Nldev.PORT_INDEX, 1), string(Nldev.NDEV_NAME, "eth0"));
    kernel.on(Nldev.PORT_GET, 0, first, done(0));
    kernel.on(Nldev.PORT_GET, 1, first, reply(Nldev.PORT_GET, u32(Nldev.PORT_INDEX, 2)), done(0));
    Listing<PortNetdev> ports = netlink.ports();
    assertThat(ports).hasSize(3);
    assertThat(getOnlyElement(ports.problems()).toString())
        .isEqualTo("netlink:a0/ports: the kernel's list ended before port 2");
  }

  @Test
  void aPortFilterKeepsWildcardListenersAndAsksNothingOfOtherDevices() {
    kernel.on(
        Nldev.CM_ID_GET,
        0,
        cmIds(
            cmId(1, LISTEN),
            cmId(2, CONNECT, u32(Nldev.PORT_INDEX, 1)),
            cmId(3, CONNECT, u32(Nldev.PORT_INDEX, 2))),
        done(0));
    var filter = DeviceFilter.onlyPorts(List.of(new PortId("a0", 1)));
    try (var narrow = RdmaNetlink.open(kernel.host().toBuilder().filter(filter).build())) {
      assertThat(ids(narrow.connections())).containsExactly(1L, 2L);
    }
    assertThat(kernel.commands).containsExactly(Nldev.GET, Nldev.PORT_GET, Nldev.CM_ID_GET);
  }

  @Test
  void totalsJoinThreadsCountAListenerOnceAndSkipWhatWasNotRead() {
    for (int device = 0; device < 2; device++) {
      kernel.on(Nldev.CM_ID_GET, device, cmIds(cmId(1, LISTEN, u32(Nldev.PID, 11))), done(0));
      qps(device, qp(1, 17, 3, 11), qp(1, 18, 6, 12));
    }
    byte[] regions =
        attribute(
            Nldev.MR_TABLE,
            attribute(Nldev.MR_ENTRY, u64(Nldev.MRLEN, 5L << 30), u32(Nldev.PID, 10)),
            attribute(Nldev.MR_ENTRY, u64(Nldev.MRLEN, -1), u32(Nldev.PID, 10)));
    kernel.on(Nldev.MR_GET, 0, reply(Nldev.MR_GET, regions), done(0));

    OwnerTotals totals = getOnlyElement(netlink.resources().totalsByOwner());
    assertThat(totals.owner()).isEqualTo(Owner.process(10, "app"));
    assertThat(totals.connections()).isEqualTo(1);
    assertThat(totals.queuePairs()).isEqualTo(4);
    assertThat(totals.queuePairsInError()).isEqualTo(2);
    assertThat(totals.memoryRegions()).isEqualTo(2);
    assertThat(totals.registeredBytes()).isEqualTo(5L << 30);
    assertThat(kernel.lookups).containsExactly(10, 11, 12);

    kernel.on(Nldev.CQ_GET, 1, error(-12));
    Listing<OwnerTotals> partial = netlink.resources().totalsByOwner();
    assertThat(partial.completeDevices()).containsExactly("a0");
    assertThat(getOnlyElement(partial).queuePairs()).isEqualTo(2);
    assertThat(partial.problems()).hasSize(1);
  }

  @Test
  void countsByStateHaveEveryStateAndLookUpNoOwner() {
    kernel.on(
        Nldev.CM_ID_GET, 0, cmIds(cmId(1, LISTEN, u32(Nldev.PID, 11)), cmId(2, LISTEN)), done(0));
    var counts = netlink.connectionCounts().entries();
    assertThat(counts.get(0).byKind()).containsAtLeast("LISTEN", 2L, "CONNECT", 0L);
    assertThat(counts.get(1).byKind()).containsEntry("LISTEN", 0L);
    assertThat(kernel.lookups).isEmpty();
  }

  @Test
  void namespaceModeIsEmptyOnAKernelThatLacksIt() {
    assertThat(netlink.namespaceMode()).isEmpty();
    kernel.on(Nldev.SYS_GET, -1, reply(Nldev.SYS_GET, u8(Nldev.NETNS_MODE, 0)));
    assertThat(netlink.namespaceMode()).hasValue(NamespaceMode.EXCLUSIVE);
  }

  @Test
  void aClosedClientHoldsNoSocketAndReadsNoMore() {
    netlink.resources();
    netlink.close();
    netlink.close();
    assertThrows(IllegalStateException.class, netlink::connections);
    assertThat(kernel.opened).isEqualTo(1);
    assertThat(kernel.closed).isEqualTo(1);
  }
}
