package io.rdmamap.netlink;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.testing.EqualsTester;
import java.net.Inet6Address;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0:0",
        "192.0.2.1:65535",
        "[::]:4420",
        "[2001:db8::1]:7175",
        "[::ffff:192.0.2.1]:7175",
        "[fe80::1%5]:1",
        "[fe80::2:c903:0:1]:0x80000000013f1c06/ffff"
      })
  void addressesRoundTrip(String text) {
    assertThat(CmAddress.parse(text).toString()).isEqualTo(text);
    assertThat(CmAddress.parse(text).isWildcard()).isEqualTo(text.matches("0\\..*|\\[::].*"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost:1",
        "192.0.2.1",
        "192.0.2.1:65536",
        "::1:7",
        "[1.2.3.4]:7",
        "1.2.3:7",
        "1.2.3.4:0x1/1"
      })
  void otherTextIsRejected(String text) {
    assertThrows(IllegalArgumentException.class, () -> CmAddress.parse(text));
  }

  @Test
  void aMappedAddressStaysIpv6() {
    assertThat(CmAddress.parse("[::ffff:192.0.2.1]:1").ipAddress().get())
        .isInstanceOf(Inet6Address.class);
  }

  @Test
  void valuesAreEqualByValue() {
    new EqualsTester()
        .addEqualityGroup(CmAddress.parse("192.0.2.1:1"), CmAddress.parse("192.0.2.1:1"))
        .addEqualityGroup(CmAddress.parse("192.0.2.1:2"))
        .addEqualityGroup(CmAddress.parse("[::ffff:192.0.2.1]:1"))
        .addEqualityGroup(QpState.RTS, QpState.of(3))
        .addEqualityGroup(QpType.UC)
        .addEqualityGroup(QpState.of(99), QpState.of(99))
        .addEqualityGroup(Owner.process(7, "a"), Owner.process(7, "a").withThread(8).wholeProcess())
        .addEqualityGroup(Owner.process(7, "a").withThread(8))
        .testEquals();
  }

  @Test
  void ownersSortProcessesFirst() {
    assertThat(
            List.of(
                Owner.process(9, "z"), Owner.process(10), Owner.kernel("ib_core"), Owner.unknown()))
        .isInStrictOrder();
  }

  @Test
  void onlyCopiesOfOneListenerAreMerged() {
    Owner target = Owner.kernel("nvmet_rdma");
    Connection any = listener("a0", OptionalInt.empty(), PortSpace.TCP, target);
    Connection onA1 = listener("a1", OptionalInt.empty(), PortSpace.TCP, target);
    var merged =
        MergedConnection.merge(
            List.of(
                any,
                any,
                listener("a0", OptionalInt.of(1), PortSpace.TCP, target),
                onA1,
                listener("a1", OptionalInt.empty(), PortSpace.UDP, target),
                listener("a1", OptionalInt.empty(), PortSpace.TCP, Owner.process(5)),
                onA1));
    assertThat(merged.stream().map(each -> String.join("+", each.devices())))
        .containsExactly("a0+a1", "a0+a1", "a0", "a1", "a1")
        .inOrder();
  }

  private static Connection listener(
      String device, OptionalInt port, PortSpace space, Owner owner) {
    return new Connection(
        device,
        port,
        Optional.empty(),
        OptionalLong.empty(),
        ConnectionState.LISTEN,
        space,
        Optional.of(CmAddress.parse("0.0.0.0:4420")),
        Optional.empty(),
        OptionalInt.empty(),
        Optional.empty(),
        owner);
  }
}
