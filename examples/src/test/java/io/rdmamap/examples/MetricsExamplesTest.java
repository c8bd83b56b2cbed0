package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.RdmaDevices;
import io.rdmamap.testkit.FakeHost;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class MetricsExamplesTest {
  @Test
  void metersJoinAnApplicationsRegistry() throws Exception {
    var registry = new SimpleMeterRegistry();
    var scheduler = Executors.newSingleThreadScheduledExecutor();
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build();
        var override = RdmaDevices.override(fake.host());
        var metrics = BindMeters.bind(registry, scheduler)) {
      assertThat(registry.get("rdma.port.state").gauge().value()).isEqualTo(4);
    } finally {
      scheduler.shutdown();
    }
  }
}
