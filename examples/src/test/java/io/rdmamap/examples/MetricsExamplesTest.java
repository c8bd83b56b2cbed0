package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.RdmaDevices;
import io.rdmamap.testkit.FakeHost;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void serverTakesAFreshSampleForEachScrape(@TempDir Path root) throws Exception {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      fake.exportTo(root);
    }
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Drdmamap.root=" + root,
                "-cp",
                System.getProperty("java.class.path"),
                MetricsServer.class.getName(),
                "0")
            .start();
    try {
      String greeting = server.inputReader(UTF_8).readLine();
      assertThat(greeting).startsWith("Serving /metrics on 127.0.0.1 port ");
      String port = greeting.substring(greeting.lastIndexOf(' ') + 1);
      String series = "rdma_counters_symbol_error_total{device=\"mlx5_0\",port=\"1\"} ";
      assertThat(get(port)).contains(series + "0.0\n");
      Files.writeString(
          root.resolve("sys/class/infiniband/mlx5_0/ports/1/counters/symbol_error"), "7\n");
      assertThat(get(port)).contains(series + "7.0\n");
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private static String get(String port) throws Exception {
    var url = URI.create("http://127.0.0.1:" + port + "/metrics").toURL();
    try (InputStream body = url.openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
