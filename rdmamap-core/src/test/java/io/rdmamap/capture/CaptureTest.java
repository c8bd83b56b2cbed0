package io.rdmamap.capture;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import com.google.common.net.InetAddresses;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Gid;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.support.Replays;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class CaptureTest {
  private static final String CLASS = "/sys/class/infiniband/";

  @TempDir Path temp;

  private record Section(String name, Function<Masker, List<String>> body)
      implements CaptureSection {
    @Override
    public List<String> lines(RdmaHost host, Masker masker) {
      return body.apply(masker);
    }
  }

  private FakeHost replay(Capture capture) {
    capture.writeTo(temp.resolve("host.capture"));
    return FakeHost.load(temp.resolve("host.capture"));
  }

  private void assertReplaysEqually(RdmaHost host) {
    try (FakeHost replayed = replay(Capture.of(host))) {
      Replays.assertSameAnswers(replayed.host(), host);
    }
  }

  @ParameterizedTest
  @EnumSource
  void presetReplaysEqually(HostPreset preset) {
    try (FakeHost fake = FakeHost.of(preset)) {
      assertReplaysEqually(fake.host());
      assertThat(fake.log().writes()).isEmpty();
      assertThat(fake.log().under("/dev").opens()).isEmpty();
      fake.assertNoOpenHandles();
    }
  }

  @Test
  void failuresReplayAsThemselves() {
    try (FakeHost fake =
        FakeHost.builder()
            .mlx5("a")
            .mlx5("b")
            .device(DeviceProfile.RXE_LEGACY, "c")
            .fail(CLASS + "a/ports/1/rate", Fault.INVALID_ARGUMENT)
            .fail(CLASS + "a/ports/1/counters/VL15_dropped", Fault.TIMED_OUT)
            .fail(CLASS + "a/ports/1/hw_counters", Fault.PERMISSION_DENIED)
            .fail(CLASS + "a/fw_ver", Fault.PERMISSION_DENIED)
            .fail(CLASS + "b/ports/1", Fault.NO_SUCH_DEVICE)
            .fail("/sys/class/infiniband_verbs/uverbs1/ibdev", Fault.NO_SUCH_DEVICE)
            .link(CLASS + "dangling", "../../devices/none")
            .link(CLASS + "loop", "loop")
            .build()) {
      assertThat(fake.host().inventory().problems().size()).isAtLeast(10);
      assertReplaysEqually(fake.host());
    }
  }

  @Test
  void countersAreReadOnceAndInTheCheapOrder() {
    try (FakeHost fake = FakeHost.builder().mlx5("a").build()) {
      Capture.Builder files = Capture.builder(fake.host());
      for (String name : List.of("cables", "ethtool", "netlink", "qos")) {
        files.section(new Section(name, m -> List.of()));
      }
      files.take();
      assertThat(fake.log().under("ports").reads()).containsNoDuplicates();
      assertThat(fake.log().under("hw_counters").reads().get(0)).endsWith("/rx_write_requests");
    }
  }

  @Test
  void filterIsHonouredBeforeAnyRead() {
    try (FakeHost fake =
        FakeHost.builder()
            .preset(HostPreset.ROCE_SERVER)
            .device(DeviceProfile.MLX4, "m4")
            .build()) {
      DeviceFilter filter =
          DeviceFilter.onlyPorts(List.of(new PortId("mlx5_0", 1), new PortId("m4", 2)));
      RdmaHost host = fake.host().toBuilder().filter(filter).build();
      String text = Capture.of(host).text();
      assertThat(fake.log().under("mlx5_1").touched()).isEmpty();
      assertThat(fake.log().under("m4/ports/1").touched()).isEmpty();
      assertThat(text).doesNotContainMatch("mlx5_1|eth1|203.0.113.1|m4/ports/1");
      assertReplaysEqually(host);
    }
  }

  @Test
  void oneMemberOfABondReplaysWithoutTheOther() {
    try (FakeHost fake =
        FakeHost.builder()
            .mlx5Roce("a", "eth0")
            .device(DeviceProfile.MLX5_ROCE, "b", d -> d.netdevs("eth1").sameAdapterAs("a"))
            .bond("bond0", "eth0", "eth1")
            .build()) {
      RdmaHost host = fake.host().toBuilder().filter(DeviceFilter.only("a")).build();
      Capture capture = Capture.of(host);
      assertThat(fake.log().under("b").opens()).isEmpty();
      try (FakeHost replayed = replay(capture)) {
        Replays.assertSameAnswers(replayed.host(), host);
      }
    }
  }

  @Test
  void oneChangeIsOneLineOfDiff() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      Set<String> before = Capture.of(fake.host()).text().lines().collect(Collectors.toSet());
      fake.port("mlx5_3", 1).advanceCounter("symbol_error", 7);
      Set<String> after = Capture.of(fake.host()).text().lines().collect(Collectors.toSet());
      assertThat(Sets.symmetricDifference(before, after)).hasSize(2);
      assertThat(Sets.difference(after, before).toString()).endsWith("symbol_error \"7\\n\"]");
    }
  }

  @Test
  void replayedHostCanChange() {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
        FakeHost replayed = replay(Capture.of(fake.host()))) {
      for (FakeHost each : List.of(fake, replayed)) {
        each.netdev("eth0").removeAddress("192.0.2.1").addAddress("10.9.8.7");
        each.device("mlx5_1").rename("rocep1s0").replug().port(1).receive(8192).linkDown();
      }
      Replays.assertSameAnswers(replayed.host(), fake.host());
    }
  }

  @Test
  void maskLeavesNoIdentifierAndKeepsEveryRelation() {
    try (FakeHost fake =
        FakeHost.builder()
            .device(
                DeviceProfile.HFI1,
                "opaxb8cef6030071f6fc",
                d ->
                    d.nodeGuid("b8ce:f603:0071:f6fc")
                        .description("secret.example.org hfi1_0")
                        .file("serial", "7654321\n")
                        .file("vendor_note", "rack secret\n"))
            .rxe("rxe0", "enxb8cef6aabbcc")
            .device(DeviceProfile.SIW, "siw0", d -> d.netdevs("enxb8cef6aabbcc"))
            .addresses("enxb8cef6aabbcc", "172.23.45.67", "fd12:3456:789a::abcd")
            .addresses("ib0", "172.23.46.9")
            .build()) {
      InetAddress address = InetAddresses.forString("172.23.45.67");
      Section peers =
          new Section("peers", m -> List.of("peer " + m.address(address).getHostAddress()));
      Capture capture = Capture.builder(fake.host()).masked().section(peers).take();
      assertThat(capture.text())
          .doesNotContainMatch(
              "secret|b8:?ce|f6:?fc|7654321|172\\.23|ac17|fd12|789a|abcd|00:?5e|5eff");

      try (FakeHost replayed = replay(capture)) {
        RdmaHost host = replayed.host();
        assertThat(host.inventory().problems()).isEmpty();
        assertThat(host.deviceNames()).isEqualTo(capture.deviceNames());
        RdmaDevice hfi = host.devices().get(0);
        assertThat(hfi.name()).endsWith(hfi.nodeGuid().orElseThrow().toString().replace(":", ""));
        assertThat(hfi.description()).hasValue("host1 hfi1_0");
        assertThat(hfi.netdevs()).containsExactly("ib0");

        RdmaDevice rxe = host.devices().get(1);
        String netdev = rxe.netdevs().get(0);
        String mac = host.netdev(netdev).orElseThrow().hardwareAddress().orElseThrow();
        var gids = rxe.ports().get(0).gids();
        assertThat(gids.get(0).gid().interfaceId()).isEqualTo(rxe.nodeGuid().orElseThrow().bits());
        assertThat(gids.get(0).gid().toString()).endsWith(mac.substring(12).replace(":", ""));
        assertThat(host.devices().get(2).ports().get(0).gids().get(0).gid().prefix() >>> 16)
            .isEqualTo(Long.parseLong(mac.replace(":", ""), 16));

        InterfaceAddresses addresses = host.source(InterfaceAddresses.class).orElseThrow();
        InetAddress masked = addresses.addressesOf(netdev).get(0);
        assertThat(gids.get(1).gid()).isEqualTo(Gid.of(masked));
        assertThat(gids.get(2).gid()).isEqualTo(Gid.of(addresses.addressesOf(netdev).get(1)));
        assertThat(capture.text()).contains("\"peer " + masked.getHostAddress() + "\"");
        assertThat(sharedBits(masked, addresses.addressesOf("ib0").get(0))).isEqualTo(22);
      }
    }
  }

  private static int sharedBits(InetAddress a, InetAddress b) {
    return Integer.numberOfLeadingZeros(
        InetAddresses.coerceToInteger(a) ^ InetAddresses.coerceToInteger(b));
  }

  @Test
  void maskKeepsTheKindOfAnAddress() {
    try (FakeHost fake = FakeHost.builder().build()) {
      List<String> inputs =
          List.of("0.0.0.0", "::", "127.0.0.1", "::1", "169.254.7.9", "fe80::1234", "2a00:1::");
      Section section =
          new Section(
              "kinds",
              m ->
                  inputs.stream()
                      .map(a -> InetAddresses.toAddrString(m.address(InetAddresses.forString(a))))
                      .toList());
      assertThat(Capture.builder(fake.host()).masked().section(section).take().text())
          .contains(
              """
              "0.0.0.0"
              "::"
              "127.0.0.1"
              "::1"
              "169.254.1.85"
              "fe80::200:0:0:1"
              "2001:db8:0:1::"
              """);
    }
  }

  @Test
  void failingSectionCostsOnlyItself() {
    try (FakeHost fake = FakeHost.builder().mlx5("a").build()) {
      Section broken =
          new Section(
              "broken",
              m -> {
                throw new RdmaException("no answer from 172.23.45.67");
              });
      Section sly = new Section("sly", m -> List.of("\n[end]\n", ""));
      Capture capture = Capture.builder(fake.host()).masked().section(broken).section(sly).take();
      assertThat(capture.sectionNames()).containsAtLeast("addresses", "sly");
      assertThat(capture.sectionNames()).doesNotContain("broken");
      assertThat(capture.problems().toString()).contains("no answer");
      assertThat(capture.text()).contains("# Incomplete: [broken]\n");
      try (FakeHost replayed = replay(capture)) {
        assertThat(replayed.host().deviceNames()).containsExactly("a");
      }
      Capture.Builder builder = Capture.builder(fake.host());
      assertThrows(
          IllegalArgumentException.class, () -> builder.section(new Section("files", null)));
    }
  }

  @Test
  void fileIsWholeOrUntouched() throws IOException {
    try (FakeHost fake = FakeHost.builder().mlx5("a").build()) {
      Capture capture = Capture.of(fake.host());
      Path file = Files.writeString(temp.resolve("old"), "old");
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      try (var full =
          Jimfs.newFileSystem(
              Configuration.unix().toBuilder().setBlockSize(64).setMaxSize(128).build())) {
        Path old = Files.writeString(full.getPath("old").toAbsolutePath(), "old");
        assertThrows(RdmaException.class, () -> capture.writeTo(old));
        assertThat(Files.readString(old)).isEqualTo("old");
        assertThat(MoreFiles.listFiles(old.getParent())).containsExactly(old);
      }

      capture.writeTo(Files.createSymbolicLink(temp.resolve("link"), file));
      assertThat(Files.readString(file)).isEqualTo(capture.text());
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
      assertThat(assertThrows(RdmaException.class, () -> capture.writeTo(temp.resolve("no/file"))))
          .hasMessageThat()
          .endsWith("its folder does not exist");
      assertThat(assertThrows(RdmaException.class, () -> capture.writeTo(temp)))
          .hasMessageThat()
          .endsWith("not a regular file");
    }
  }
}
