package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.testkit.FakeHost;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ShipCountersTest {
  @Test
  void theControllerGetsARate() {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      String earlier = ShipCounters.onTheNode(fake.host());
      fake.port("mlx5_0", 1).receive(8000);
      String later = ShipCounters.onTheNode(fake.advance(Duration.ofSeconds(2)).host());
      var port = ShipCounters.onTheController(earlier, later).ports().get(0);
      assertThat(port.traffic().rxBytes().perSecond()).hasValue(4000);
    }
  }
}
