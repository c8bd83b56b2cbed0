package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Registries that publish steps get increases, and cumulative ones the kernel's values. */
class StepRegistryTest {
  private static final long FOUR_TB = 4_000_000_000_000L;

  @AutoClose private final FakeHost fake = FakeHost.builder().mlx5("d0").mlx5("d1").build();
  @AutoClose private final RdmaMetrics metrics = Rig.builder(fake).build();
  private final MockClock clock = new MockClock();
  private final MeterRegistry steps =
      new SimpleMeterRegistry(key -> key.equals("simple.mode") ? "step" : null, clock);
  private final MeterRegistry prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private static double received(MeterRegistry registry) {
    return registry.get("rdma.port.rx.bytes").tag("device", "d0").functionCounter().count();
  }

  /** Reads the meter once in this step, as a publisher does, and returns the finished step. */
  private double step() {
    fake.advance(Duration.ofMinutes(1));
    received(steps);
    clock.add(Duration.ofMinutes(1));
    return received(steps);
  }

  @ParameterizedTest
  @ValueSource(strings = {"apart", "composite", "composite filled later"})
  void stepsAreIncreasesWhilePrometheusKeepsTheKernelsValues(String binding) {
    fake.port("d0", 1).receive(FOUR_TB);
    var composite = new CompositeMeterRegistry();
    composite.config().commonTags("rack", "r1");
    switch (binding) {
      case "apart" -> List.of(steps, prometheus).forEach(metrics::bindTo);
      case "composite" -> metrics.bindTo(composite.add(steps).add(prometheus));
      default -> {
        metrics.bindTo(composite);
        composite.add(steps).add(prometheus);
        metrics.refresh();
      }
    }
    fake.port("d0", 1).receive(8000);
    assertThat(step()).isEqualTo(8000);
    assertThat(received(prometheus)).isEqualTo(FOUR_TB + 8000.0);
    assertThat(step()).isEqualTo(0);

    fake.device("d0").unplug().replug().port(1).receive(400);
    assertThat(step()).isEqualTo(400);
    assertThat(received(prometheus)).isEqualTo(400);

    metrics.close();
    assertThat(steps.getMeters()).isEmpty();
    assertThat(prometheus.getMeters()).isEmpty();
  }

  @Test
  void anUnreadableValueSpoilsNoLaterStep() {
    fake.port("d0", 1).receive(FOUR_TB);
    metrics.bindTo(steps);
    String file = "sys/class/infiniband/d0/ports/1/counters/port_rcv_data";
    fake.fail(file, Fault.TIMED_OUT);
    assertThat(step()).isEqualTo(0);
    fake.heal(file).port("d0", 1).receive(400);
    assertThat(step()).isEqualTo(400);
  }

  @Test
  void aDeviceThatTakesAnothersNameMakesNoSpike() {
    fake.port("d1", 1).receive(FOUR_TB);
    metrics.bindTo(steps);
    fake.device("d0").rename("old");
    fake.device("d1").rename("d0");
    assertThat(step()).isEqualTo(0);
    fake.port("d0", 1).receive(400);
    assertThat(step()).isEqualTo(400);
  }
}
