package io.rdmamap.ethtool;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import io.rdmamap.counter.Reading;
import io.rdmamap.support.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code ethtool -S} output that others published, which is kept outside the project. */
class EthtoolCapturesTest {
  private static Lanes lanes(String name) {
    return Lanes.of(Statistics.read(Shared.path("captures/ethtool/" + name + ".txt")));
  }

  private static String metrics(Flow flow) {
    return flow.readings().keySet().stream().map(LaneMetric::name).collect(joining(" "));
  }

  @Test
  void everyLineOfEveryFileIsKeptInOrder() throws IOException {
    try (Stream<Path> files = Files.list(Shared.path("captures/ethtool"))) {
      List<Path> all = files.toList();
      assertThat(all.size()).isAtLeast(8);
      for (Path file : all) {
        Lanes lanes = Lanes.of(Statistics.read(file));
        assertThat(lanes.statistics().entries().stream().map(Statistic::toString).toList())
            .isEqualTo(
                Files.readAllLines(file).stream()
                    .filter(line -> !line.endsWith("statistics:"))
                    .map(String::strip)
                    .toList());
        assertThat(lanes.lanes()).isNotEmpty();
        assertThat(lanes.problems()).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mlx5-cx4lx, BYTES PACKETS, BYTES PACKETS, PAUSE_FRAMES PAUSE_MICROS PAUSE_TRANSITIONS",
    "bnxt_en-ethq, BYTES PACKETS PAUSE_FRAMES PAUSE_MICROS PAUSE_TRANSITIONS,"
        + " BYTES PACKETS PAUSE_FRAMES PAUSE_MICROS PAUSE_TRANSITIONS, PAUSE_FRAMES",
    "ice-ethq, PAUSE_FRAMES, PAUSE_FRAMES, PAUSE_FRAMES",
    "i40e-ethq, PAUSE_FRAMES PAUSE_TRANSITIONS, PAUSE_FRAMES, PAUSE_FRAMES",
    "i40e-v2.3.2k, PAUSE_FRAMES PAUSE_TRANSITIONS, PAUSE_FRAMES, PAUSE_FRAMES",
    "ionic-pf, PAUSE_FRAMES PAUSE_MICROS, PAUSE_FRAMES PAUSE_MICROS, PAUSE_FRAMES PAUSE_MICROS",
  })
  void aWholeDumpHasEightLanesWithTheDriversMetrics(
      String name, String rx, String tx, String global) {
    Lanes lanes = lanes(name);
    assertThat(lanes.lanes().stream().map(Lane::priority).toList())
        .isEqualTo(IntStream.range(0, 8).boxed().toList());
    for (Lane lane : lanes.lanes()) {
      assertThat(metrics(lane.rx())).isEqualTo(rx);
      assertThat(metrics(lane.tx())).isEqualTo(tx);
      assertThat(lane.rx().isTrafficAliased()).isEqualTo(name.startsWith("bnxt"));
    }
    assertThat(metrics(lanes.globalPause(Direction.RX))).isEqualTo(global);
  }

  @ParameterizedTest
  @CsvSource({
    "mlx5-cx4lx, 0, RX, BYTES, rx_prio0_bytes",
    "mlx5-cx4lx, 0, TX, PACKETS, tx_prio0_packets",
    "mlx5-pfc-bytes, 0, TX, BYTES, tx_prio0_bytes",
    "mlx5-pfc-bytes, 3, RX, BYTES, rx_prio3_bytes",
    "mlx5-pfc-pause, 3, RX, PAUSE_FRAMES, rx_prio3_pause",
    "mlx5-pfc-pause, 3, TX, PAUSE_FRAMES, tx_prio3_pause",
    "mlx5-pfc-pause, 3, RX, PAUSE_MICROS, rx_prio3_pause_duration",
    "mlx5-pfc-pause, 3, RX, PAUSE_TRANSITIONS, rx_prio3_pause_transition",
  })
  void aValueComesFromItsOwnLine(
      String name, int priority, Direction direction, LaneMetric metric, String line) {
    Lanes lanes = lanes(name);
    long value =
        lanes.lane(priority).orElseThrow().flow(direction).reading(metric).longValueExact();
    assertThat(value).isGreaterThan(0);
    assertThat(lanes.statistics().first(line)).isEqualTo(Reading.of(value));
  }

  @Test
  void anExcerptHasOnlyTheLanesThatItShows() {
    Lanes lanes = lanes("mlx5-pfc-bytes");
    assertThat(lanes.lanes().stream().map(Lane::priority).toList()).containsExactly(0, 3);
    assertThat(lanes.lane(0).orElseThrow().rx().readings()).isEmpty();
  }
}
