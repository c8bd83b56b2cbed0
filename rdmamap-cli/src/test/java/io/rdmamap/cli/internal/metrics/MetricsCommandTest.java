package io.rdmamap.cli.internal.metrics;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.Exposition.samples;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class MetricsCommandTest {
  @TempDir Path folder;

  private static Outcome metrics(Object... args) {
    String[] words = Stream.of(args).map(String::valueOf).toArray(String[]::new);
    return Outcome.ofRdmamap(ObjectArrays.concat("metrics", words));
  }

  @Test
  void givesExactlyNodeExportersSamplesAndTypes() throws IOException {
    Shared.unpack("captures/sysfs/node-exporter.tar.gz", folder);
    String expected = Files.readString(Shared.path("captures/expected/node-exporter.prom"));

    String ours = metrics("--root", folder, "--node-exporter-names").text();

    assertThat(Maps.filterKeys(samples(ours), series -> series.startsWith("node_")))
        .containsExactlyEntriesIn(samples(expected));
    assertThat(ours.lines().toList())
        .containsAtLeastElementsIn(expected.lines().filter(l -> l.startsWith("# TYPE")).toList());
  }

  @Test
  void everyPublishedTreeGivesAScrapeWithNoGaps() throws IOException {
    List<Path> archives;
    try (Stream<Path> files = Files.list(Shared.path("captures/sysfs"))) {
      archives = files.map(Path::getFileName).toList();
    }
    assertThat(archives).isNotEmpty();
    for (Path archive : archives) {
      Path root = Shared.unpack("captures/sysfs/" + archive, folder.resolve(archive));
      Outcome outcome = metrics("--root", root, "--no-lanes", "--no-connections");
      Map<String, Double> samples = samples(outcome.text());
      assertThat(samples.get("rdma_devices")).isGreaterThan(0.0);
      assertThat(samples).containsEntry("rdma_source_up{source=\"sysfs\"}", 1.0);
      assertThat(samples.values()).doesNotContain(Double.NaN);
      assertThat(outcome.err()).doesNotContain("meter:");
    }
  }

  @Test
  void takesTheDeviceFilterAndACounterSelection() {
    String text = metrics("--simulate", "roce-server", "-d", "mlx5_1", "-c", "*cnp*").text();
    assertThat(samples(text).keySet())
        .containsAtLeast(
            "rdma_hw_np_cnp_sent_total{device=\"mlx5_1\",port=\"1\"}",
            "rdma_port_rx_bytes_total{device=\"mlx5_1\",port=\"1\"}",
            "rdma_lane_rx_bytes_total{netdev=\"eth1\",priority=\"3\"}");
    assertThat(text).doesNotContainMatch("mlx5_0|eth0|symbol_error");
    assertThat(metrics("--simulate", "roce-server", "-d", "mlx5_9").status()).isEqualTo(2);
  }

  @Test
  void podGetsItsHardwareCountersOverNetlink() {
    assertThat(samples(metrics("--simulate", "pod").text()))
        .containsKey("rdma_hw_out_of_buffer_total{device=\"mlx5_0\",port=\"1\"}");
  }

  @Test
  void badCounterIsAWarningAndNoFailure() {
    String file = "/sys/class/infiniband/mlx5_0/ports/1/counters/symbol_error";
    try (var fake = FakeHost.builder().mlx5("mlx5_0").file(file, "oops\n").build()) {
      fake.exportTo(folder);
    }
    Outcome outcome = metrics("--root", folder, "--no-lanes", "--no-connections");
    assertThat(outcome.text()).doesNotContain("symbol_error");
    assertThat(samples(outcome.text()))
        .containsEntry("rdma_source_problems{source=\"sysfs\"}", 1.0);
    assertThat(outcome.err()).containsMatch("^warning: .*symbol_error: ");
  }

  @Test
  void jsonHasTheSamplesOfTheText() {
    Map<String, Double> fromJson = new HashMap<>();
    JsonNode json = metrics("--simulate", "roce-server", "--json").json();
    for (JsonNode metric : json.get("metrics")) {
      String name = metric.get("name").asText();
      assertThat(metric.get("type").asText())
          .isEqualTo(name.endsWith("_total") ? "counter" : "gauge");
      for (JsonNode sample : metric.get("samples")) {
        String labels =
            Streams.stream(sample.get("labels").fieldNames())
                .map(key -> key + "=" + sample.get("labels").get(key))
                .collect(Collectors.joining(",", "{", "}"));
        fromJson.put(name + labels.replace("{}", ""), sample.get("value").doubleValue());
      }
    }
    Map<String, Double> fromText = samples(metrics("--simulate", "roce-server").text());
    Stream.of(fromJson, fromText).forEach(all -> all.remove("rdma_sample_duration_seconds"));
    assertThat(fromJson).containsExactlyEntriesIn(fromText);
  }

  @Test
  void outputReplacesTheFileWithoutDisturbingAReader() throws IOException {
    Path file = Files.writeString(folder.resolve("rdma.prom"), "old 1\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    try (InputStream reader = Files.newInputStream(file)) {
      assertThat(metrics("--simulate", "laptop", "--output", file).text()).isEmpty();
      assertThat(reader.readAllBytes()).hasLength(6);
    }
    assertThat(samples(Files.readString(file))).containsEntry("rdma_devices", 1.0);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
    assertThat(folder.toFile().list()).asList().containsExactly("rdma.prom");
  }

  @Test
  void failureLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("rdma.prom"), "old 1\n");
    assertThat(metrics("--root", folder.resolve("absent"), "-o", file).status()).isEqualTo(1);
    assertThat(metrics("--simulate", "laptop", "-o", file, "--json").status()).isEqualTo(2);
    assertThat(Files.readString(file)).isEqualTo("old 1\n");

    Outcome nowhere = metrics("--simulate", "laptop", "-o", folder.resolve("absent/rdma.prom"));
    assertThat(nowhere.status()).isEqualTo(1);
    assertThat(nowhere.err()).contains("absent/rdma.prom: its folder does not exist");
  }
}
