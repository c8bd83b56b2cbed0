package io.rdmamap.cli.internal.export;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import io.rdmamap.RdmaDevices;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code export} prints and writes. */
@Tag("slow")
class ExportCommandTest {
  @Test
  void labelsDescribeTheRailsAndNotTheStorageBond() {
    assertThat(Outcome.ofRdmamap("export", "labels", "--simulate=gpu-node").text().lines().toList())
        .containsAtLeast(
            "rdmamap.io/present=true",
            "rdmamap.io/health=HEALTHY",
            "rdmamap.io/rails=8",
            "rdmamap.io/usable-rails=8",
            "rdmamap.io/link-layer=InfiniBand",
            "rdmamap.io/rate-gbps=400");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cdi", "resource-slice --node=n1"})
  void exportFailsRatherThanLeaveADeviceOut(String command, @TempDir Path folder)
      throws IOException {
    Path file = folder.resolve("out.yaml");
    String[] words = ("export " + command + " --timeout=500ms --output=" + file).split(" ");
    try (FakeHost fake = FakeHost.builder().mlx5("a").mlx5("b").build();
        var unused = RdmaDevices.override(fake.host())) {
      assertThat(Outcome.ofRdmamap(words).text()).isEmpty();
      String whole = Files.readString(file);
      assertThat(whole).contains("pci-0000");

      fake.device("b").hang();
      Outcome outcome = Outcome.ofRdmamap(words);

      assertThat(outcome.status()).isEqualTo(1);
      assertThat(outcome.err()).contains("a device would be left out: /sys/class/infiniband/b");
      assertThat(Files.readString(file)).isEqualTo(whole);
    }
  }

  @Test
  void labelsLapseAndFollowWhatIsDeclared() {
    Instant before = Instant.now().minusSeconds(1);
    List<String> lines =
        Outcome.ofRdmamap(
                "export", "labels", "--simulate=gpu-node", "--expect-ports=9", "--valid-for=1h")
            .text()
            .lines()
            .toList();

    assertThat(Instant.parse(lines.get(0).replace("# +expiry-time=", "")))
        .isIn(Range.closed(before.plusSeconds(3600), Instant.now().plusSeconds(3600)));
    assertThat(lines).containsAtLeast("rdmamap.io/health=FAILED", "rdmamap.io/usable-rails=8");
  }

  @Test
  void theFabricGivesEachRailsLeaf() {
    JsonNode labels =
        Outcome.ofRdmamap("export", "labels", "--simulate=gpu-node", "--fabric", "--json").json();
    assertThat(labels.get("rdmamap.io/leaf-switch").asText()).matches("[0-9a-f]{16}");
    assertThat(labels.get("rdmamap.io/leaf-switch-7"))
        .isNotEqualTo(labels.get("rdmamap.io/leaf-switch"));

    Outcome roce = Outcome.ofRdmamap("export", "labels", "--simulate=roce-server", "--fabric");
    assertThat(roce.text()).contains("rails=2");
    assertThat(roce.err()).contains("no leaf switch is known");
  }

  @Test
  void cdiGivesADeviceItsOwnNodes() {
    JsonNode spec = Outcome.ofRdmamap("export", "cdi", "--simulate=roce-server", "--json").json();
    assertThat(spec.at("/devices/1").findValuesAsText("path"))
        .containsExactly("/dev/infiniband/uverbs1", "/dev/infiniband/rdma_cm");
    assertThat(Outcome.ofRdmamap("export", "cdi", "--simulate=roce-server", "--umad").text())
        .contains("/dev/infiniband/umad1");
    assertThat(spec.at("/devices/1/containerEdits/env/0").asText())
        .matches("RDMAMAP_DEVICE_PCI_[0-9A-F_]+=mlx5_1");
    assertThat(spec.at("/devices/2").findValuesAsText("path")).hasSize(3);
  }

  @Test
  void refusesANameThatNoNodeHas() {
    Outcome outcome =
        Outcome.ofRdmamap("export", "resource-slice", "--simulate=laptop", "--node=GPU_1");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("lower-case");
  }
}
