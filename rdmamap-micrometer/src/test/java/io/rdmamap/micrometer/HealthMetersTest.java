package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Maps;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.watch.HealthMonitor;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HealthMetersTest {
  private final FakeHost fake = FakeHost.builder().mlx5("a").mlx5("b").build();
  private final HealthMonitor monitor =
      HealthMonitor.builder(fake.host())
          .policy(HealthPolicy.builder().expectActivePorts(2).build())
          .start(fake.scheduler());
  private final Rig rig = new Rig(Rig.builder(fake).health(monitor));

  @AfterEach
  void close() {
    rig.close();
    monitor.close();
    fake.close();
  }

  private Map<String, Double> scrape() {
    return Maps.filterKeys(rig.refreshAndScrape(), name -> name.matches("rdma_(health|rails).*"));
  }

  @Test
  void theMetersFollowTheMonitor() {
    assertThat(scrape())
        .containsExactly(
            "rdma_health_verdict{verdict=healthy}", 1.0,
            "rdma_health_verdict{verdict=degraded}", 0.0,
            "rdma_health_verdict{verdict=failed}", 0.0,
            "rdma_health_verdict{verdict=unknown}", 0.0,
            "rdma_health_ready", 1.0,
            "rdma_rails", 2.0,
            "rdma_rails_lost", 0.0,
            "rdma_rails_usable", 2.0,
            "rdma_rails_expected", 2.0);

    fake.port("b", 1).linkDown();
    fake.advance(Duration.ofSeconds(1));
    assertThat(scrape())
        .containsAtLeast(
            "rdma_health_verdict{verdict=healthy}", 0.0,
            "rdma_health_verdict{verdict=failed}", 1.0,
            "rdma_health_ready", 0.0,
            "rdma_rails_usable", 1.0,
            "rdma_health_findings{device=b,rule=port-state,severity=failed}", 1.0,
            "rdma_health_findings{device=host,rule=expected-ports,severity=failed}", 1.0);
  }

  @Test
  void aMonitorThatHasStoppedGivesNoCountOfRails() {
    monitor.close();
    fake.advance(Duration.ofMinutes(1));
    Map<String, Double> meters = scrape();
    assertThat(meters).containsEntry("rdma_health_verdict{verdict=unknown}", 1.0);
    assertThat(meters).containsEntry("rdma_rails_expected", 2.0);
    assertThat(meters.keySet()).containsNoneOf("rdma_rails", "rdma_rails_usable");
  }
}
