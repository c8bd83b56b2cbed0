package io.rdmamap.ethtool;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.ethtool.Direction.RX;
import static io.rdmamap.ethtool.Direction.TX;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.testing.EqualsTester;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Reading;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LanesTest {
  private static Lanes lanes(String... lines) {
    return Lanes.of(Statistics.parse(String.join("\n", lines)));
  }

  private static LanesDelta overTwoSeconds(Lanes earlier, Lanes later) {
    return later.since(earlier, Duration.ofSeconds(2));
  }

  @ParameterizedTest
  @CsvSource({
    "rx_prio3_bytes, RX, BYTES",
    "tx_prio3_packets, TX, PACKETS",
    "rx_prio3_pause, RX, PAUSE_FRAMES",
    "tx_prio3_pause_duration, TX, PAUSE_MICROS",
    "rx_prio3_pause_transition, RX, PAUSE_TRANSITIONS",
    "rx_prio3_discards, RX, DISCARDS",
    "tx_prio_3_bytes, TX, BYTES",
    "rx_prio_3_packets, RX, PACKETS",
    "tx_pause_prio_3, TX, PAUSE_FRAMES",
    "tx_pause_transition_prio_3, TX, PAUSE_TRANSITIONS",
    "rx_bytes_pri3, RX, BYTES",
    "tx_packets_pri3, TX, PACKETS",
    "rx_pfc_ena_frames_pri3, RX, PAUSE_FRAMES",
    "pfc_pri3_tx_duration_us, TX, PAUSE_MICROS",
    "pfc_pri3_rx_transitions, RX, PAUSE_TRANSITIONS",
    "tx_priority_3_xoff.nic, TX, PAUSE_FRAMES",
    "port.rx_priority_3_xoff, RX, PAUSE_FRAMES",
    "port.tx_priority_3_xoff_tx, TX, PAUSE_FRAMES",
    "port.rx_priority_3_xon_2_xoff, RX, PAUSE_TRANSITIONS",
    "rx_pb_3_pxoff, RX, PAUSE_FRAMES",
    "mac_tx_pfc_pri3_pkt_num, TX, PAUSE_FRAMES",
    "rx_ppp3_frames, RX, PAUSE_FRAMES",
    "frames_tx_pri_3, TX, PAUSE_FRAMES",
  })
  void aNameGivesOneValueOfOneLane(String name, Direction direction, LaneMetric metric) {
    Lanes lanes = lanes(name + ": 7");
    assertThat(lanes.lanes()).hasSize(1);
    Lane lane = lanes.lane(3).orElseThrow();
    assertThat(lane.flow(direction).readings()).containsExactly(metric, Reading.of(7));
    assertThat(lane.flow(direction == RX ? TX : RX).readings()).isEmpty();
    assertThat(lane.flow(direction).isTrafficAliased()).isEqualTo(name.matches(".._[a-z]+_pri3"));
    assertThat(lanes.globalPause(direction).readings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "rx_global_pause, RX, PAUSE_FRAMES",
    "tx_global_pause_duration, TX, PAUSE_MICROS",
    "rx_global_pause_transition, RX, PAUSE_TRANSITIONS",
    "tx_pause, TX, PAUSE_FRAMES",
    "tx_pause_transition, TX, PAUSE_TRANSITIONS",
    "rx_pause_frames, RX, PAUSE_FRAMES",
    "link_xoff_tx.nic, TX, PAUSE_FRAMES",
    "port.link_xoff_rx, RX, PAUSE_FRAMES",
    "tx_flow_control_xoff, TX, PAUSE_FRAMES",
    "mac_rx_mac_pause_num, RX, PAUSE_FRAMES",
    "frames_tx_pause, TX, PAUSE_FRAMES",
  })
  void globalPauseIsNoLane(String name, Direction direction, LaneMetric metric) {
    Lanes lanes = lanes(name + ": 9");
    assertThat(lanes.lanes()).isEmpty();
    assertThat(lanes.globalPause(direction).readings()).containsExactly(metric, Reading.of(9));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rx_prio3_buf_discard",
        "rx_prio3_cong_discard",
        "rx_prio3_marked",
        "rx_bytes_cos3",
        "rx_discard_packets_cos3",
        "veb.tc_3_rx_bytes",
        "tx_pb_3_pxoff",
        "rx_bg3_frames_dropped",
        "rx_pause_duration_prio_3",
        "rx_pause_duration",
        "mac_rx_pfc_pri3_xoff_time",
        "rx_priority_3_xon.nic",
        "rx_pfc_frames",
        "rx_pause_ctrl_phy",
        "rx_prio8_bytes",
        "rx_prio13_bytes",
        "rx3_bytes",
        "[3]: rx_prio3_bytes",
        "rx_novlan_bytes"
      })
  void classesQueuesAndUnknownUnitsStayRaw(String name) {
    Lanes lanes = lanes(name + ": 7");
    assertThat(lanes.whyNoLanes().orElseThrow()).startsWith("no per-priority counter");
    assertThat(lanes.globalPause(RX).readings()).isEmpty();
    assertThat(lanes.statistics().first(name)).isEqualTo(Reading.of(7));
  }

  @Test
  void olderMlx5sPauseCountsForTheLinkUnlessThereIsABetterOne() {
    Lanes lanes = lanes("pause_ctrl_rx: 9\npause_ctrl_tx: 4\ntx_global_pause: 1");
    assertThat(lanes.globalPause(RX).pauseFrames()).isEqualTo(Reading.of(9));
    assertThat(lanes.globalPause(TX).pauseFrames()).isEqualTo(Reading.of(1));
    assertThat(lanes.problems()).isEmpty();
  }

  @Test
  void absentIsNotZero() {
    Lanes lanes = lanes("rx_prio3_bytes: 0", "rx_prio3_pause_transition: 348");
    Flow rx = lanes.lane(3).orElseThrow().rx();
    assertThat(rx.bytes()).isEqualTo(Reading.of(0));
    assertThat(rx.pauseFrames().reason()).hasValue(Reading.Reason.NOT_EXPOSED);
    assertThat(lanes.lane(2)).isEmpty();
    assertThrows(IllegalArgumentException.class, () -> lanes.lane(8));
  }

  @Test
  void duplicatesAreNeverSummedOrChosenBetween() {
    Lanes lanes =
        lanes(
            "rx_prio3_bytes: 5",
            "rx_prio3_pause: 1",
            "rx_prio3_bytes: 5",
            "rx_prio3_pause: 2",
            "rx_prio3_pause: 1");
    Flow rx = lanes.lane(3).orElseThrow().rx();
    assertThat(rx.bytes()).isEqualTo(Reading.of(5));
    assertThat(rx.pauseFrames().isAvailable()).isFalse();
    assertThat(lanes.problems()).hasSize(1);
    assertThat(lanes.problems().get(0).message()).contains("disagrees with \"rx_prio3_pause: 2\"");
    assertThat(lanes.statistics().entries()).hasSize(5);
  }

  @Test
  void valuesAreEqualByContent() {
    new EqualsTester()
        .addEqualityGroup(lanes("rx_prio3_bytes: 1"), lanes("  rx_prio3_bytes:  1"))
        .addEqualityGroup(lanes("rx_prio3_bytes: 2"))
        .testEquals();
  }

  @Test
  void aDeltaGivesRateShareAndTimePaused() {
    var delta =
        overTwoSeconds(
            lanes(
                "tx_prio0_bytes: 9223372036854775800",
                "tx_prio3_bytes: 50",
                "rx_prio3_pause_duration: 10",
                "rx_global_pause_duration: 0"),
            lanes(
                "tx_prio0_bytes: 9223372036854775900",
                "tx_prio3_bytes: 350",
                "rx_prio3_pause_duration: 500010",
                "rx_global_pause_duration: 2000400"));
    LaneDelta roce = delta.lane(3).orElseThrow();
    assertThat(roce.tx().bytes().perSecond()).hasValue(150);
    assertThat(roce.tx().byteShare()).hasValue(0.75);
    assertThat(roce.rx().pausedFraction()).hasValue(0.25);
    assertThat(roce.tx().pausedFraction()).isEmpty();
    assertThat(roce.rx().byteShare()).isEmpty();
    assertThat(delta.globalPause(RX).pausedFraction()).hasValue(1);
  }

  @Test
  void untaggedTrafficCountsInTheWhole() {
    var delta =
        overTwoSeconds(
            lanes("rx_prio_3_bytes: 0", "rx_novlan_bytes: 0"),
            lanes("rx_prio_3_bytes: 10", "rx_novlan_bytes: 90"));
    assertThat(delta.lane(3).orElseThrow().rx().byteShare()).hasValue(0.1);
  }

  @Test
  void aliasedLanesHaveRatesButNoShare() {
    FlowDelta rx =
        overTwoSeconds(
                lanes("rx_bytes_pri0: 0", "rx_bytes_pri1: 0"),
                lanes("rx_bytes_pri0: 80", "rx_bytes_pri1: 80"))
            .lane(1)
            .orElseThrow()
            .rx();
    assertThat(rx.bytes().perSecond()).hasValue(40);
    assertThat(rx.byteShare()).isEmpty();
  }

  @Test
  void anUnknownIncreaseSpoilsEveryShareButNoOtherRate() {
    var delta =
        overTwoSeconds(
            lanes(
                "rx_prio0_bytes: 90",
                "rx_prio3_bytes: 0",
                "rx_prio3_packets: 4",
                "rx_prio3_pause: 5"),
            lanes(
                "rx_prio0_bytes: 10",
                "rx_prio3_bytes: 8",
                "rx_prio3_packets: 4",
                "rx_prio4_pause: 6"));
    assertThat(delta.lane(0).orElseThrow().rx().bytes().kind()).isEqualTo(Change.Kind.RESET);
    assertThat(delta.lane(4).orElseThrow().rx().pauseFrames().kind())
        .isEqualTo(Change.Kind.NO_BASELINE);
    FlowDelta rx = delta.lane(3).orElseThrow().rx();
    assertThat(rx.bytes().perSecond()).hasValue(4);
    assertThat(rx.byteShare()).isEmpty();
    assertThat(rx.packetShare()).isEmpty();
    assertThat(rx.pauseFrames().kind()).isEqualTo(Change.Kind.UNAVAILABLE);
  }

  @Test
  void timeDoesNotRunBackwards() {
    Lanes lanes = lanes("rx_prio3_pause_duration: 1");
    assertThat(lanes.since(lanes, Duration.ZERO).lanes().get(0).rx().pausedFraction()).isEmpty();
    assertThrows(IllegalArgumentException.class, () -> lanes.since(lanes, Duration.ofNanos(-1)));
  }
}
