package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import io.micrometer.core.instrument.Tags;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.watch.HealthMonitor;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrometheusTextTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void saysWhatMicrometersRegistryDoesForEveryDriver(boolean nodeExporterNames) {
    FakeHost.Builder host = FakeHost.builder().mlx5Roce("odd", "eth99");
    for (DeviceProfile profile : DeviceProfile.values()) {
      boolean child = profile == DeviceProfile.MLX5_VF || profile == DeviceProfile.MLX5_SF;
      host.device(profile, profile.name(), spec -> (child ? spec.parent("odd") : spec).gidSlots(8));
    }
    try (FakeHost fake = host.build();
        HealthMonitor monitor = HealthMonitor.builder(fake.host()).start(fake.scheduler())) {
      fake.device("odd").firmwareVersion("1.0 \"β\", C:\\new\\} 9\nforged{a=\"b\"} 1\033[2J");
      String counters = "/sys/class/infiniband/odd/ports/1/hw_counters/";
      for (String name : List.of("a b\\\"c", "9lives", "x_total", "x_info", "é")) {
        fake.file(counters + name, "18446744073709551614\n");
      }
      RdmaMetrics.Builder builder =
          Rig.builder(fake)
              .health(monitor)
              .nodeExporterNames(nodeExporterNames)
              .tags(Tags.of("rack.name", "r\"1"));
      try (Rig rig = new Rig(builder)) {
        List<String> ours = lines(rig.metrics.scrape());
        assertThat(ours).containsExactlyElementsIn(lines(rig.registry.scrape()));
      }
    }
  }

  /** Spells all numbers in one way. */
  private static List<String> lines(String text) {
    return text.lines()
        .map(
            line -> {
              int value = line.lastIndexOf(' ') + 1;
              return line.startsWith("#")
                  ? line
                  : line.substring(0, value) + Double.parseDouble(line.substring(value));
            })
        .toList();
  }

  @Test
  void eachScrapeHasThePresentValuesAndSeries() {
    try (FakeHost fake = FakeHost.builder().mlx5("a").build();
        RdmaMetrics metrics = Rig.builder(fake).build()) {
      String errors = "\nrdma_counters_symbol_error_total{device=\"%s\",port=\"1\"} %d\n";
      assertThat(metrics.scrape()).contains(errors.formatted("a", 0));
      fake.port("a", 1).setCounter("symbol_error", 7);
      assertThat(metrics.scrape()).contains(errors.formatted("a", 7));

      // There are as many series as before.
      fake.device("a").rename("b");
      String renamed = metrics.scrape();
      assertThat(renamed).contains(errors.formatted("b", 7));
      assertThat(renamed).doesNotContain("device=\"a\"");
    }
  }
}
