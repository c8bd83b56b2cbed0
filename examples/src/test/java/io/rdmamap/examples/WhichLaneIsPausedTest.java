package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.ethtool.FakeLanes;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WhichLaneIsPausedTest {
  @Test
  void findsTheStorm() {
    try (var fake = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").build()) {
      var reader = LaneReader.of(fake.host());
      var before = reader.snapshot();
      FakeLanes.on(fake).netdev("eth0").pauseStorm(Direction.RX, 3, 0.8);
      fake.advance(Duration.ofSeconds(1));
      assertThat(WhichLaneIsPaused.paused(before, reader.snapshot()))
          .containsExactly("eth0 priority 3");
    }
  }
}
