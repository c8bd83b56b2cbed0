package io.rdmamap.cli.internal.cable;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.cli.Outcome.ofRdmamap;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.capture.Capture;
import io.rdmamap.support.ModuleImage;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.cable.FakeCables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CablesCommandTest {
  @TempDir Path folder;

  @Test
  void theWorstLinkComesFirst() throws IOException {
    Path capture = folder.resolve("capture");
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      FakeCables.on(fake).chipCelsius("mlx5_6", 101).cable("eth1").dim(2, 9);
      Capture.of(fake.host()).writeTo(capture);
    }
    JsonNode cables =
        ofRdmamap("cables", "--json", "--root", capture.toString()).json().get("cables");
    assertThat(cables.at("/0/netdev").asText()).isEqualTo("eth1");
    assertThat(cables.at("/0/margins/rxDb").asDouble()).isLessThan(0);
    assertThat(cables.at("/1/device").asText()).isEqualTo("mlx5_6");
    assertThat(cables.at("/1/margins/chipCelsius").asDouble()).isEqualTo(4);
    assertThat(cables.at("/1/module").isNull()).isTrue();
  }

  @Test
  void aDeadRailComesBeforeThem() {
    JsonNode all =
        ofRdmamap("cables", "--simulate", "gpu-node", "--fault", "dead-rail", "--json").json();
    assertThat(all.at("/cables/0/state").asText()).isEqualTo("DOWN");
    assertThat(all.at("/cables/0/absent/downReason").asText()).contains("InfiniBand mode");
  }

  @Test
  @Tag("slow")
  void aHungAdapterIsNamed() {
    Outcome outcome = ofRdmamap("cables", "--simulate", "roce-server", "--fault", "hung-adapter");
    assertThat(outcome.err()).contains("warning: /sys/class/infiniband/mlx5_0");
  }

  @Test
  void anIntervalGivesRatiosAndFindings() {
    JsonNode all =
        ofRdmamap(
                "cables",
                "--simulate",
                "roce-server",
                "--fault",
                "worn-cable",
                "-i",
                "10ms",
                "--json")
            .json();
    JsonNode worst = all.at("/cables/0");
    assertThat(worst.get("device").asText() + "/" + worst.get("port")).isEqualTo("mlx5_0/1");
    assertThat(worst.at("/module/partNumber").asText()).isEqualTo("SIM-100G-SR4");
    assertThat(worst.at("/module/celsius").asDouble()).isEqualTo(50);
    assertThat(worst.at("/module/lanes/2/rxMilliwatts").asDouble()).isEqualTo(0.113);
    assertThat(worst.at("/fec/correctedBits").asLong())
        .isGreaterThan(worst.at("/interval/rise/correctedBits").asLong());
    assertThat(worst.at("/fec/uncorrectableBlocks").toString()).isEqualTo("0");
    assertThat(worst.at("/interval/rawRatioByLane/3").asDouble()).isWithin(1e-7).of(1e-4);
    assertThat(all.get("findings").findValuesAsText("rule"))
        .containsExactly("bit-error-ratio", "module-light");
  }

  @ParameterizedTest
  @EnumSource(HostPreset.class)
  void everyPresetHasSoundCables(HostPreset preset) {
    Outcome outcome = ofRdmamap("cables", "--simulate", preset.toString(), "-v", "-i", "1ms");
    assertThat(outcome.text()).startsWith("PORT");
    assertThat(outcome.text() + outcome.err()).doesNotContainMatch("DEGRADED|FAILED|warning");
  }

  @Test
  void aSavedModule() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("ticket"), ModuleImage.qsfp28().words(36, 700).bytes(168, 0x1b).hex());
    JsonNode module =
        ofRdmamap("cables", "--module", file.toString(), "--json").json().at("/cables/0/module");
    assertThat(module.get("partNumber").asText()).isEqualTo("?O-1234");
    assertThat(module.at("/lanes/1/rxMilliwatts").asDouble()).isEqualTo(0.07);
    assertThat(ofRdmamap("cables", "--module", file.toString()).text())
        .containsMatch("lane 2 receives .* -1.55 dB +low warning");

    Files.write(file, new byte[] {0x11, 0, 0});
    Outcome refused = ofRdmamap("cables", "--module", file.toString());
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("too short");
    assertThat(ofRdmamap("cables", "--module", file.toString(), "-i", "1").status()).isEqualTo(2);
  }
}
