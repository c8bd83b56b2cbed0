package io.rdmamap.it.stress;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.ImmutableMap;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.Sampler;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hosts with many virtual functions. */
@Tag("slow")
class LargeHostTest {
  private static final ImmutableMap<String, Consumer<RdmaHost>> JOBS =
      ImmutableMap.of(
          "inventory", RdmaHost::inventory,
          "counters", RdmaHost::counters,
          "sampler", LargeHostTest::sampleTwice,
          "endpoints", RdmaHost::endpoints,
          "evidence", host -> host.evidence(HealthPolicy.standard()),
          "lanes", host -> LaneReader.of(host).snapshot(),
          "capture", Capture::of,
          "metrics",
              host -> {
                // Each thread that happens to run reads a little for itself, so the count would
                // vary.
                Deadline inTurn = Deadline.of(Duration.ofMinutes(5), Runnable::run);
                try (var metrics =
                    DescriptorLimitTest.Program.metricsOf(
                        host.toBuilder().deadline(inTurn).build())) {
                  DescriptorLimitTest.Program.digest(metrics);
                }
              });

  static FakeHost withFunctions(int count, int gidSlots) {
    FakeHost.Builder host = FakeHost.builder();
    for (int i = 0; i < count; i++) {
      String parent = "pf" + i / 250;
      if (i % 250 == 0) {
        host.device(DeviceProfile.MLX5_ROCE, parent, d -> d.gidSlots(gidSlots));
      }
      host.device(DeviceProfile.MLX5_VF, "vf" + i, d -> d.parent(parent).gidSlots(gidSlots));
    }
    return host.build();
  }

  public static void main(String[] args) {
    try (FakeHost fake = withFunctions(Integer.parseInt(args[0]), Integer.parseInt(args[1]))) {
      fake.exportTo(Path.of(args[2]));
    }
  }

  private static void sampleTwice(RdmaHost host) {
    // A budget that both hosts use up, as files that are kept open cost no access.
    try (Sampler sampler = host.sampler(CounterSelection.all(), 16)) {
      assertThat(sampler.sample().ports()).hasSize(sampler.sample().ports().size());
    }
  }

  /** An IPoIB netdev is found by searching all of them, which must not happen for each port. */
  private static FakeHost withIpoib(int count) {
    FakeHost.Builder host = FakeHost.builder();
    for (int i = 0; i < count; i++) {
      host.device(DeviceProfile.MLX5, "ib" + i + "x", d -> d.gidSlots(4));
    }
    return host.build();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fileAccessesGrowNoFasterThanTheHost(boolean infiniBand) {
    try (FakeHost small = infiniBand ? withIpoib(16) : withFunctions(31, 4);
        FakeHost large = infiniBand ? withIpoib(32) : withFunctions(63, 4)) {
      JOBS.forEach(
          (name, job) ->
              assertWithMessage("accesses of %s, for twice the devices", name)
                  .that((double) accesses(large, job))
                  .isAtMost(2.05 * accesses(small, job)));
    }
  }

  @Test
  void streamedMetricsAreThoseOfOneRegistry(@TempDir Path folder) {
    try (FakeHost fake = withFunctions(3, 4);
        RdmaMetrics metrics = RdmaMetrics.of(RdmaHost.at(fake.exportTo(folder)))) {
      var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
      metrics.bindTo(registry);
      assertThat(steadyLines(Outcome.ofRdmamap("metrics", "--root", "" + folder).text()))
          .containsExactlyElementsIn(steadyLines(registry.scrape()));
    }
  }

  private static List<String> steadyLines(String scrape) {
    return scrape.lines().filter(line -> !line.startsWith("rdma_sample_duration")).toList();
  }

  @Test
  void heapThatIsTooSmallIsNoVerdict(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("large.capture"),
        "rdmamap-capture 1\n[files]\nfile /sys/class/a/{1..900000} \"1\"\n[end]\n");
    Outcome outcome =
        Shell.run(folder, "$JAVA -Xmx16m io.rdmamap.cli.Main doctor --root large.capture");
    assertThat(outcome.err()).matches("rdmamap: out of memory: .*\n");
    assertThat(outcome.status()).isEqualTo(3);
  }

  private static int accesses(FakeHost fake, Consumer<RdmaHost> job) {
    fake.log().clear();
    job.accept(fake.host());
    return fake.log().touched().size();
  }
}
