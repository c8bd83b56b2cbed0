package io.rdmamap.ethtool;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.ethtool.Direction.RX;
import static io.rdmamap.ethtool.Direction.TX;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Ticker;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.ethtool.FakeLanes;
import io.rdmamap.testkit.ethtool.FakeNic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class SimulatedLanesTest {
  private static final PortId FIRST = new PortId("mlx5_0", 1);

  private static FakeHost.Builder twoAdapters() {
    return FakeHost.builder().mlx5Roce("mlx5_0", "eth0").mlx5Roce("mlx5_1", "eth1");
  }

  private static Long number(Reading reading) {
    return reading.isAvailable() ? reading.longValueExact() : null;
  }

  @ParameterizedTest
  @CsvSource({
    "mlx5_core, 9000, 6, 40, 2000, 1, 5, 7",
    "mlx4_core, 9000, 6, 40,     , 1,  , 7",
    "bnxt_en,   9000, 6, 40, 2000, 1,  , 7",
    "ice,           ,  , 40,     ,  ,  , 7",
    "i40e,          ,  , 40,     , 1,  , 7",
    "ixgbe,         ,  , 40,     ,  ,  , 7",
    "hns3,          ,  , 40,     ,  ,  , 7",
    "cxgb4,         ,  , 40,     ,  ,  , 7",
    "ionic,         ,  , 40, 2000,  ,  , 7",
  })
  void eachDriverReportsWhatItHasAndNothingElse(
      String driver,
      Long bytes,
      Long packets,
      Long pauses,
      Long micros,
      Long transitions,
      Long discards,
      Long globalPauses) {
    try (var fake = FakeHost.builder().ethernet("eth0", driver).rxe("rxe0", "eth0").build()) {
      FakeNic nic = FakeLanes.on(fake).netdev("eth0").rdmaPriority(5).pfc(5);
      fake.port("rxe0", 1).receive(9000, 6);
      nic.pause(RX, 5, 40, ofMillis(2)).discard(5, 5);
      var reader = LaneReader.of(fake.host());
      Flow rx = reader.netdev("eth0").lane(5).orElseThrow().rx();
      assertThat(
              List.of(
                      rx.bytes(),
                      rx.packets(),
                      rx.pauseFrames(),
                      rx.pauseMicros(),
                      rx.pauseTransitions(),
                      rx.discards())
                  .stream()
                  .map(SimulatedLanesTest::number)
                  .toList())
          .containsExactly(bytes, packets, pauses, micros, transitions, discards)
          .inOrder();

      nic.useGlobalPause().globalPause(TX, 7, ofMillis(1));
      assertThat(number(reader.netdev("eth0").globalPause(TX).pauseFrames()))
          .isEqualTo(globalPauses);
    }
  }

  @Test
  void anInfiniBandPortHasNoLanesThoughItsDriverListsThem() {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      FakeNic ipoib = FakeLanes.on(fake).netdev("ib0");
      ipoib.replaceWith(Statistics.parse("rx_prio0_bytes: 0"));
      LaneSnapshot snapshot = LaneReader.of(fake.host()).snapshot();
      assertThat(snapshot.netdevs()).isEmpty();
      assertThat(snapshot.ports().get(FIRST).whyNoLanes())
          .hasValue("ib0 is IPoIB, which has no Ethernet priorities");
      assertThat(ipoib.reads()).isEqualTo(0);
    }
  }

  @Test
  void aCaptureWithoutTheSectionDoesNotClaimThatThereAreNoStatistics(@TempDir Path folder)
      throws IOException {
    Path file = folder.resolve("host.capture");
    try (var fake = twoAdapters().build()) {
      Files.writeString(file, Capture.of(fake.host()).text().replace("[ethtool]", "[other]"));
    }
    try (var replay = FakeHost.load(file)) {
      FakeLanes.on(replay).netdev("eth1").set("rx_prio3_bytes", 7);
      LaneSnapshot snapshot = LaneReader.of(replay.host()).snapshot();
      assertThat(snapshot.failures()).containsExactly("eth0", Problem.Kind.UNSUPPORTED);
      assertThat(snapshot.ports().get(FIRST).whyNoLanes())
          .hasValue("the capture has no ethtool statistics of eth0");
      assertThat(snapshot.netdevs().keySet()).containsExactly("eth1");
      assertThat(snapshot.lacksMeans()).isTrue();
    }
  }

  @Test
  void theFailuresOfOlderCapturesKeepTheirKinds() {
    var words =
        Map.of(
            "SOURCE_MISSING",
            Problem.Kind.UNSUPPORTED,
            "NOT_LOCAL",
            Problem.Kind.UNSUPPORTED,
            "NO_SUCH_INTERFACE",
            Problem.Kind.VANISHED,
            "TOO_LARGE",
            Problem.Kind.MALFORMED,
            "TIMED_OUT",
            Problem.Kind.TIMED_OUT,
            "FAILED",
            Problem.Kind.FAILED);
    try (var fake = twoAdapters().build()) {
      words.forEach(
          (word, kind) -> {
            RdmaHost.Builder host = fake.host().toBuilder();
            LaneReader.captureSection().replay(List.of("netdev eth0", "failed " + word), host);
            LaneSnapshot snapshot = LaneReader.of(host.build()).snapshotOfNetdevs(List.of("eth0"));
            assertThat(snapshot.failures()).containsExactly("eth0", kind);
            assertThat(snapshot.lacksMeans()).isEqualTo(word.equals("SOURCE_MISSING"));
          });
    }
  }

  @Test
  void theSimulatedDriverStaysOutOfTheAccessLog() {
    try (var fake = twoAdapters().build()) {
      fake.host().source(EthtoolSource.class).orElseThrow().statistics("eth0");
      assertThat(fake.log().touched()).isEmpty();
    }
  }

  @Test
  void broadcomRepeatsAQueueForEachOfItsPriorities() {
    try (var fake = FakeHost.builder().ethernet("eth0", "bnxt_en").build()) {
      FakeLanes.on(fake).netdev("eth0").traffic(TX, 0, 500, 1);
      Lanes lanes = LaneReader.of(fake.host()).netdev("eth0");
      assertThat(lanes.lanes().stream().map(lane -> number(lane.tx().bytes())).toList())
          .containsExactly(500L, 500L, 500L, 0L, 500L, 500L, 500L, 500L)
          .inOrder();
      assertThat(lanes.lanes().get(0).tx().isTrafficAliased()).isTrue();
    }
  }

  @Test
  void theNetdevsBeneathVlansAndBondsAreAskedOnceEach() {
    try (var fake =
        FakeHost.builder()
            .ethernet("eth0", "mlx5_core")
            .ethernet("eth1", "mlx5_core")
            .bond("bond0", "eth0", "eth1")
            .vlan("bond0", 7)
            .rxe("rxe0", "bond0")
            .addresses("bond0.7", "198.51.100.7")
            .rxe("rxe1", "eth1")
            .build()) {
      fake.port("rxe0", 1).transmit(1001, 2);
      LaneSnapshot snapshot = LaneReader.of(fake.host()).snapshot();
      assertThat(
              snapshot.ports().values().stream()
                  .map(port -> port.lanes().keySet().asList())
                  .toList())
          .containsExactly(List.of("eth0", "eth1"), List.of("eth1"))
          .inOrder();
      assertThat(
              snapshot.netdevs().values().stream()
                  .map(lanes -> number(lanes.lane(3).orElseThrow().tx().bytes()))
                  .toList())
          .containsExactly(501L, 500L);
      assertThat(
              List.of("eth0", "eth1", "bond0").stream()
                  .map(n -> FakeLanes.on(fake).netdev(n).reads())
                  .toList())
          .containsExactly(1L, 1L, 0L)
          .inOrder();
    }
  }

  @Test
  void aPortWithNoLanesSaysWhy() {
    try (var fake =
        FakeHost.builder()
            .ethernet("eth0", "e1000e")
            .rxe("rxe1", "eth0")
            .device(DeviceProfile.EFA, "efa0")
            .rxe("rxe0", "virt0")
            .build()) {
      var reader = LaneReader.of(fake.host());
      assertThat(reader.port(new PortId("rxe1", 1)).whyNoLanes().orElseThrow())
          .contains("no per-priority counter");
      assertThat(reader.port(new PortId("efa0", 1)).whyNoLanes().orElseThrow())
          .contains("no netdev");
      assertThat(reader.port(new PortId("rxe0", 1)).whyNoLanes())
          .hasValue("virt0: the driver reports no ethtool statistics");
      assertThat(reader.port(new PortId("rxe0", 2)).whyNoLanes())
          .hasValue("there is no port rxe0/2");
      assertThat(reader.snapshot().problems()).isEmpty();
    }
  }

  @Test
  void oneFailingNetdevCostsOnlyItsOwnLanes() {
    try (var fake = twoAdapters().build()) {
      var reader = LaneReader.of(fake.host());
      FakeNic nic = FakeLanes.on(fake).netdev("eth0").fail(Problem.Kind.TIMED_OUT);
      LaneSnapshot failed = reader.snapshot();
      assertThat(failed.failures()).containsExactly("eth0", Problem.Kind.TIMED_OUT);
      assertThat(failed.netdevs().keySet()).containsExactly("eth1");
      assertThat(failed.problems().get(0).path()).isEqualTo("/sys/class/net/eth0");
      assertThat(failed.ports().get(FIRST).whyNoLanes().orElseThrow()).contains("TIMED_OUT");
      nic.heal();
      assertThat(reader.snapshot().since(failed).get("eth0").lanes().get(0).rx().bytes().kind())
          .isEqualTo(Change.Kind.NO_BASELINE);
    }
  }

  @Test
  void aSourceThatThrowsAnythingIsContained() {
    try (var fake = twoAdapters().build()) {
      EthtoolSource buggy =
          name -> name.equals("eth0") ? null : List.of(Map.entry("rx_prio3_bytes", 1L));
      var reader =
          LaneReader.of(fake.host().toBuilder().source(EthtoolSource.class, buggy).build());
      assertThat(reader.snapshot().failures()).containsExactly("eth0", Problem.Kind.FAILED);
      assertThat(reader.snapshot().netdevs().keySet()).containsExactly("eth1");
    }
  }

  @Test
  void aStormShowsAsTimePausedHoweverTheClockSteps() {
    try (var fake = twoAdapters().build()) {
      var nanos = new AtomicLong();
      var wall =
          new Ticker() {
            @Override
            public long read() {
              return nanos.get();
            }
          };
      fake.follow(wall).port("mlx5_0", 1).flow(0, 3_000_000);
      FakeLanes.on(fake).netdev("eth0").flow(0, 0, 1_000_000).pauseStorm(RX, 3, 0.8);
      var reader = LaneReader.of(fake.host());
      LaneSnapshot before = reader.snapshot();
      for (int i = 0; i < 1000; i++) {
        fake.advance(ofMillis(1));
      }
      nanos.set(ofSeconds(9).toNanos());
      LaneSnapshot after = reader.snapshot();
      LaneDelta roce = after.since(before).get("eth0").lane(3).orElseThrow();
      assertThat(roce.rx().pausedFraction()).hasValue(0.8);
      assertThat(roce.tx().bytes().perSecond()).hasValue(3e6);
      assertThat(roce.tx().byteShare()).hasValue(0.75);
      assertThrows(IllegalArgumentException.class, () -> before.since(after));
      assertThrows(
          IllegalStateException.class,
          () -> FakeLanes.on(fake).netdev("eth0").pauseStorm(RX, 4, 1));
    }
  }

  @Test
  void deltasFollowTheInterfaceIndex() {
    try (var fake = twoAdapters().build()) {
      var reader = LaneReader.of(fake.host());
      FakeLanes.on(fake).netdev("eth0").traffic(RX, 3, 10, 1);
      LaneSnapshot before = reader.snapshot();
      int index = fake.host().netdev("eth0").orElseThrow().index().orElseThrow();
      FakeLanes.on(fake).netdev("eth1").traffic(RX, 3, 50, 1);
      fake.file("/sys/class/net/eth0/ifindex", "99\n")
          .file("/sys/class/net/eth1/ifindex", index + "\n");
      var deltas = reader.snapshot().since(before);
      assertThat(deltas.get("eth0").lanes().get(3).rx().bytes().kind())
          .isEqualTo(Change.Kind.RESET);
      assertThat(deltas.get("eth1").lanes().get(3).rx().bytes().toString()).isEqualTo("+40");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLiveSourceIsAskedOnlyWhereIndexAndAddressMatch(@TempDir Path copy) throws IOException {
    try (var fake = twoAdapters().build()) {
      fake.exportTo(copy);
    }
    RdmaHost host = RdmaHost.at(copy);
    Path lo = Files.createDirectories(copy.resolve("sys/class/net/lo"));
    assertThat(askLoopback(host, lo, 1, "00:00:00:00:00:00"))
        .contains("reports no ethtool statistics");
    assertThat(askLoopback(host, lo, 2, "00:00:00:00:00:00")).contains("cannot be asked");
    assertThat(askLoopback(host, lo, 1, "02:00:00:00:00:01")).contains("cannot be asked");
    assertThat(askLoopback(host, lo, 1, "00:00:00:00:00:00:01")).contains("cannot be asked");
    assertThat(askLoopback(host, lo, 1, "")).contains("cannot be asked");

    RdmaHost byProgram =
        host.toBuilder().source(EthtoolSource.class, EthtoolSource.program()).build();
    assertThat(askLoopback(byProgram, lo, 1, "02:00:00:00:00:01")).contains("cannot be asked");
    LaneSnapshot foreign = LaneReader.of(host).byProgram().snapshotOfNetdevs(List.of("lo"));
    assertThat(foreign.failures()).containsExactly("lo", Problem.Kind.UNSUPPORTED);
    assertThat(foreign.lacksMeans()).isFalse();
    Capture capture = Capture.builder(host).section(LaneReader.captureSection()).take();
    assertThat(capture.problems().toString()).contains("cannot be asked for statistics");
  }

  private static String askLoopback(RdmaHost host, Path lo, int index, String address)
      throws IOException {
    Files.writeString(lo.resolve("ifindex"), index + "\n");
    Files.writeString(lo.resolve("address"), address + "\n");
    return assertThrows(RdmaException.class, () -> LaneReader.of(host).netdev("lo")).getMessage();
  }

  @Test
  void aCaptureReplaysValuesOrderAndFailures(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("host.capture");
    LaneSnapshot original;
    try (var fake = FakeHost.of(HostPreset.SRIOV_HOST)) {
      FakeLanes.on(fake).netdev("eth1").fail(Problem.Kind.TIMED_OUT);
      FakeLanes.on(fake)
          .netdev("eth2")
          .replaceWith(Statistics.parse("[0]: a b: 18446744073709551615\n[0]: a b: 2"));
      FakeLanes.on(fake).netdev("eth3").replaceWith(Statistics.of(List.of()));
      original = LaneReader.of(fake.host()).snapshot();
      Capture.builder(fake.host()).section(LaneReader.captureSection()).take().writeTo(file);
    }
    try (var replay = FakeHost.load(file)) {
      replay.port("mlx5_0", 1).receive(4096);
      var reader = LaneReader.of(replay.host());
      assertThat(reader.snapshot().netdevs()).isEqualTo(original.netdevs());
      assertThat(reader.snapshot().failures()).containsExactly("eth1", Problem.Kind.TIMED_OUT);
      FakeLanes.on(replay).netdev("eth0").pause(TX, 3, 8, ofMillis(1));
      assertThat(number(reader.netdev("eth0").lanes().get(3).tx().pauseFrames())).isEqualTo(8);
    }
    Files.writeString(file, Files.readString(file).replace("18446744073709551615 [", "x ["));
    assertThat(assertThrows(RdmaException.class, () -> FakeLanes.on(FakeHost.load(file))))
        .hasMessageThat()
        .contains("expected a value from 0 to 2^64-1");
  }
}
