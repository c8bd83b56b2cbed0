package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FollowVerdictTest {
  @Test
  void aFlappingLinkFailsTheNodeOnce() {
    var printed = new ByteArrayOutputStream();
    var out = new PrintStream(printed, true, UTF_8);
    var registry = new SimpleMeterRegistry();
    try (var fake = FakeHost.of(HostPreset.GPU_NODE);
        var monitor = FollowVerdict.follow(fake.host(), fake.scheduler(), out);
        var metrics = FollowVerdict.export(fake.host(), monitor, registry)) {
      for (int i = 0; i < 2; i++) {
        fake.advance(Duration.ofSeconds(10)).port("mlx5_3", 1).linkDown();
        fake.advance(Duration.ofSeconds(10)).port("mlx5_3", 1).linkUp();
      }
      assertThat(registry.get("rdma.health.ready").gauge().value()).isEqualTo(0);
      fake.advance(Duration.ofSeconds(70));
      assertThat(printed.toString(UTF_8).lines().toList())
          .containsExactly("HEALTHY 8", "FAILED 7", "DEGRADED 8")
          .inOrder();
    }
  }
}
