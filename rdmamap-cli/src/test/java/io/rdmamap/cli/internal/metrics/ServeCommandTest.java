package io.rdmamap.cli.internal.metrics;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.Await.await;
import static io.rdmamap.support.Exposition.samples;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.rdmamap.cli.Main;
import io.rdmamap.support.cli.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 2, unit = MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeCommandTest {
  @Test
  @Tag("slow")
  @EnabledOnOs(OS.LINUX)
  void servesOnLoopbackUntilSigterm(@TempDir Path folder) throws Exception {
    Path classes = folder.resolve("classes");
    Process serve =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xlog:class+load:file=" + classes,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--port=0",
                "--simulate=roce-server",
                "--timeout=1m",
                "--expect-ports=2",
                "--node-exporter-names")
            .start();
    try (BufferedReader log = serve.errorReader(UTF_8)) {
      String greeting =
          log.lines().filter(line -> line.startsWith("Serving on ")).findFirst().orElseThrow();
      assertThat(greeting).startsWith("Serving on http://127.0.0.1:");
      URI metrics = URI.create(greeting.substring(greeting.indexOf("http")) + "metrics");
      Map<String, Double> first = scrape(metrics);
      assertThat(first).containsAtLeast("rdma_rails_expected", 2.0, "rdma_rails_usable", 2.0);
      String bytes = "node_infiniband_port_data_received_bytes_total{device=\"mlx5_0\",port=\"1\"}";
      await("simulated traffic", () -> scrape(metrics).get(bytes) > first.get(bytes));

      serve.toHandle().destroy();
      assertThat(serve.waitFor()).isEqualTo(0);
      assertThat(Files.readString(classes)).doesNotContainMatch("\\] io\\.(grpc|fabric8)\\.");
    } finally {
      serve.destroyForcibly();
    }
  }

  private static Map<String, Double> scrape(URI page) {
    try (InputStream body = page.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return samples(new String(body.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--port=65536, --port",
    "--port=-1, --port",
    "--address=, --address",
    "--json, /report",
    "--expect-ports=0, positive",
    "--skip=no-such-rule, no-such-rule"
  })
  void refusesAWrongCall(String option, String named) {
    Outcome outcome = Outcome.ofRdmamap("serve", "--simulate=laptop", option);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(named);
  }
}
