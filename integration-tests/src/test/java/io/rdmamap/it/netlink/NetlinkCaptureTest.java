package io.rdmamap.it.netlink;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.NetlinkPorts;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class NetlinkCaptureTest {
  @TempDir Path folder;

  private FakeHost replay(String text) throws IOException {
    return FakeHost.load(Files.writeString(folder.resolve("capture"), text));
  }

  private static Capture.Builder capture(RdmaHost host) {
    return Capture.builder(host).section(RdmaNetlink.captureSection());
  }

  private static List<Object> everything(RdmaHost host) {
    try (var netlink = RdmaNetlink.open(host)) {
      List<Object> all =
          new ArrayList<>(
              List.of(
                  netlink.resources(),
                  NetlinkPorts.of(netlink),
                  netlink.resourceCounts(),
                  netlink.namespaceMode()));
      host.portIds()
          .forEach(
              p -> all.add(netlink.hwCounters(DeviceBuilder.of(p.device()).build(), p.number())));
      return all;
    }
  }

  @ParameterizedTest
  @EnumSource(HostPreset.class)
  void aReplayAnswersAsTheHostDid(HostPreset preset) throws IOException {
    try (var fake = FakeHost.of(preset)) {
      FakePort port = fake.devices().get(0).port(1);
      FakeConnections.on(fake)
          .optionalCounter(port, "odd name=%", -1)
          .listen(Owner.process(5, "a b=%+\n\u00e9").withThread(6), "[fe80::1%3]:1")
          .listen(port, Owner.unknown(), "[fe80::1]:0x00000000013f1c06/ffff");
      try (var replay = replay(capture(fake.host()).take().text())) {
        assertThat(everything(replay.host())).isEqualTo(everything(fake.host()));
      }
    }
  }

  @Test
  void aRealKernelsAnswersSurviveAndItsFailedListsStayFailed() throws IOException {
    RdmaHost real = new Recording("6.12").host();
    try (var replay = replay(capture(real).take().text());
        var before = RdmaNetlink.open(real);
        var after = RdmaNetlink.open(replay.host())) {
      assertThat(after.connections().entries()).isEqualTo(before.connections().entries());
      assertThat(after.queuePairs().entries()).isEqualTo(before.queuePairs().entries());
      assertThat(after.resourceCounts()).isEqualTo(before.resourceCounts());
      assertThat(after.connections().completeDevices()).containsExactly("rxe0", "rxe1");
    }
  }

  @Test
  void aFailingDeviceReplaysAsFailingAndNotAsOneWithNoCounters() throws IOException {
    try (var fake = FakeHost.of(HostPreset.POD)) {
      FakeConnections.on(fake).fail("mlx5_1");
      try (var replay = replay(capture(fake.host()).take().text())) {
        assertThat(everything(replay.host())).isEqualTo(everything(fake.host()));
      }
    }
  }

  @Test
  void maskingHidesAddressesAndCommandsAndKeepsWhatMatches() throws IOException {
    try (var fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      String text = capture(fake.host()).masked().take().text();
      assertThat(text).doesNotContainMatch("198\\.51\\.100|203\\.0\\.113|2001:db8::[17]\\b|java");
      try (var replay = replay(text);
          var netlink = RdmaNetlink.open(replay.host())) {
        List<Connection> ids = netlink.connections().entries();
        assertThat(ids.get(0).netdev()).hasValue("eth0.100");
        assertThat(ids.get(1).source()).hasValue(CmAddress.parse("[::]:18515"));
      }
    }
  }

  @Test
  void aCaptureWithoutTheSectionDoesNotClaimThatThereAreNoConnections() throws IOException {
    try (var fake = FakeHost.of(HostPreset.LAPTOP);
        var replay = replay(Capture.of(fake.host()).text().replace("[netlink]", "[other]"));
        var netlink = RdmaNetlink.open(replay.host())) {
      assertThat(assertThrows(NetlinkUnavailableException.class, netlink::connections))
          .hasMessageThat()
          .contains("the capture has no netlink section");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "depth=many",
        "depth=4294967295",
        "depth",
        "deep=1",
        "depth=1 device=nope",
        "depth=%z"
      })
  void aDamagedLineIsRefusedWithItsNumber(String damage) {
    try (var fake = FakeHost.of(HostPreset.LAPTOP)) {
      String text = capture(fake.host()).take().text().replaceFirst("depth=255", damage);
      assertThat(assertThrows(RdmaException.class, () -> replay(text)))
          .hasMessageThat()
          .containsMatch("line \\d+");
    }
  }
}
