package io.rdmamap.it.testkit;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.io.Resources;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.netlink.NetlinkPorts;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.support.Replays;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.ethtool.FakeLanes;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ReadOnlyFileSystemException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The libraries' own replay, which needs no testkit, against the hosts that were captured. */
@Tag("slow")
class ReplayTest {
  private static final String PORT = "sys/class/infiniband/mlx5_0/ports/1/";

  @TempDir Path temp;

  private static RdmaHost replay(String capture) {
    return Capture.replay(new ByteArrayInputStream(capture.getBytes(UTF_8)), "it");
  }

  private static RdmaHost replayAll(RdmaHost host) {
    return replay(Capture.of(host).text());
  }

  private static List<Object> overNetlink(RdmaHost host) {
    try (RdmaNetlink netlink = RdmaNetlink.open(host)) {
      return List.of(
          netlink.resources(),
          netlink.connectionCounts(),
          netlink.resourceCounts(),
          NetlinkPorts.of(netlink),
          host.portIds().stream()
              .map(
                  port ->
                      netlink
                          .hwCounters(DeviceBuilder.of(port.device()).build(), port.number())
                          .counters())
              .toList());
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyPresetGivesTheSameAnswers(HostPreset preset) {
    try (FakeHost fake = FakeHost.of(preset)) {
      RdmaHost original = fake.advance(Duration.ofSeconds(3)).host();
      RdmaHost replayed = replayAll(original);
      Replays.assertSameAnswers(replayed, original);
      assertThat(replayed.endpoints().list()).isEqualTo(original.endpoints().list());
      assertThat(LaneReader.of(replayed).snapshot().ports())
          .isEqualTo(LaneReader.of(original).snapshot().ports());
      assertThat(overNetlink(replayed)).isEqualTo(overNetlink(original));
      DeviceFilter one = DeviceFilter.onlyPorts(original.portIds().subList(0, 1));
      assertThat(overNetlink(replayed.narrow(one))).isEqualTo(overNetlink(original.narrow(one)));
    }
  }

  @ParameterizedTest
  @EnumSource
  void whatFailedFailsAgain(Fault fault) {
    try (FakeHost fake = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").mlx5("mlx5_1").build()) {
      fake.fail(PORT + "rate", fault)
          .fail(PORT + "hw_counters", fault)
          .fail("sys/class/infiniband/mlx5_1/ports", fault);
      FakeLanes.on(fake).netdev("eth0").fail(Problem.Kind.TIMED_OUT);
      FakeConnections.on(fake).fail("mlx5_0");
      RdmaHost replayed = replayAll(fake.host());
      Replays.assertSameAnswers(replayed, fake.host());
      assertThat(LaneReader.of(replayed).snapshot().failures()).containsKey("eth0");
      try (RdmaNetlink netlink = RdmaNetlink.open(replayed)) {
        assertThat(netlink.queuePairs().completeDevices()).containsExactly("mlx5_1");
      }
    }
  }

  @Test
  void aMissingSectionIsNotAnEmptyOne() {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
        RdmaNetlink netlink =
            RdmaNetlink.open(
                replay(Capture.of(fake.host()).text().replace("[netlink]", "[other]")))) {
      assertThat(assertThrows(RdmaException.class, netlink::connections))
          .hasMessageThat()
          .contains("no netlink section");
    }
  }

  @Test
  void theRootIsAReadOnlyTree() throws IOException {
    Path file = Files.write(temp.resolve("v1"), Resources.toByteArray(CaptureFormatTest.VERSION_1));
    Path device = Capture.replay(file).root().resolve("sys/class/infiniband/mlx5_0");
    assertThat(Files.readString(device.resolve("ports/1/../../fw_ver"))).startsWith("a\"b");
    assertThat(Files.exists(device.resolve("ports/1/gids/7"))).isTrue();
    assertThat(Files.exists(device.resolve("ports/1/gids/8"))).isFalse();
    assertThrows(
        ReadOnlyFileSystemException.class, () -> Files.writeString(device.resolve("fw_ver"), ""));
    try (FakeHost fake = FakeHost.load(file)) {
      Replays.assertSameAnswers(Capture.replay(file), fake.host());
    }
  }

  @Test
  void anInterruptedThreadStillWritesAndStaysInterrupted() throws IOException {
    try (FakeHost fake = FakeHost.of(HostPreset.LAPTOP)) {
      Capture capture = Capture.of(fake.host());
      Thread.currentThread().interrupt();
      try {
        capture.writeTo(temp.resolve("saved"));
      } finally {
        assertThat(Thread.interrupted()).isTrue();
      }
      assertThat(Files.readString(temp.resolve("saved"))).isEqualTo(capture.text());
    }
  }
}
