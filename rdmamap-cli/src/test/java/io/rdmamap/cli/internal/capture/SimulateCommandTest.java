package io.rdmamap.cli.internal.capture;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.cli.Outcome.ofRdmamap;

import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code --simulate}, {@code capture} and {@code --root FILE}. */
@Tag("slow")
class SimulateCommandTest {
  @TempDir Path temp;

  @ParameterizedTest
  @EnumSource
  void captureOfAPresetPrintsWhatThePresetDoes(HostPreset preset) throws IOException {
    String file = temp.resolve("a b.capture").toString();
    Outcome saved =
        ofRdmamap("capture", "--no-mask", "--simulate", preset.toString(), "--json", file);
    Outcome direct = ofRdmamap("list", "--json", "--simulate", preset.toString());
    Outcome replayed = ofRdmamap("list", "--json", "--root", file);
    assertThat(saved.json().get("devices").size()).isEqualTo(direct.json().get("devices").size());
    assertThat(replayed.out()).isEqualTo(direct.out());
    assertThat(direct.err()).contains("simulated host " + preset);
    assertThat(replayed.err()).contains("Showing the capture " + file);
    assertThat(ofRdmamap("list", "--help").out().replaceAll("\\s", "")).contains(preset.toString());
  }

  @ParameterizedTest
  @EnumSource
  void maskingChangesNoJudgement(HostPreset preset) {
    String file = temp.resolve("masked.capture").toString();
    ofRdmamap("capture", "--simulate", preset.toString(), file).text();
    for (String command : new String[] {"doctor", "qos"}) {
      Outcome replayed = ofRdmamap(command, "--root", file);
      assertThat(replayed.out())
          .isEqualTo(ofRdmamap(command, "--simulate", preset.toString()).out());
      assertThat(replayed.err()).doesNotContain("warning");
    }
  }

  @Test
  void maskingKeepsTheVendorsQosFilesLessTheirAddresses() throws IOException {
    Path root = temp.resolve("root");
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      fake.exportTo(root);
    }
    Files.writeString(
        Files.createDirectories(root.resolve("sys/class/infiniband/mlx5_0/tc/1"))
            .resolve("traffic_class"),
        "Global tclass=106\nsrc_ip=198.18.7.9,tclass=16\n");
    Files.writeString(
        Files.createDirectories(root.resolve("sys/class/net/eth0/qos")).resolve("trust"), "dscp\n");
    String text = ofRdmamap("capture", "--root", root.toString(), "-").text();
    assertThat(text).contains("traffic_class \"Global tclass=106\\n\"");
    assertThat(text).contains("trust \"dscp\\n\"");
    assertThat(text).doesNotContain("198.18.7.9");
  }

  @Test
  void captureIsMaskedUnlessToldOtherwise() {
    String masked = ofRdmamap("capture", "--simulate", "roce-server", "-").text();
    assertThat(masked).doesNotContainMatch("203\\.0\\.113|cb00:7101|node01");
    assertThat(ofRdmamap("capture", "--simulate", "roce-server", "--mask", "-").text())
        .isEqualTo(masked);
    assertThat(ofRdmamap("capture", "--simulate", "roce-server", "--no-mask", "-").text())
        .contains("203.0.113.1");
  }

  @Test
  void simulatedTrafficMovesWhileWatched() {
    Outcome result =
        ofRdmamap("watch", "--simulate", "ROCE_SERVER", "--count", "1", "--interval", "20ms");
    assertThat(result.out()).containsMatch("mlx5_0/1 +ACTIVE +62.0 Gb/s +48.0 Gb/s");
  }

  @Test
  void captureTakesTheFilterAndTheMask() {
    Outcome result =
        ofRdmamap("capture", "--simulate", "roce-server", "--device", "mlx5_1", "--mask", "-");
    assertThat(result.out()).startsWith("rdmamap-capture 1\n");
    assertThat(result.out()).contains("mlx5_1");
    assertThat(result.out()).doesNotContainMatch("mlx5_0|203\\.0\\.113|node01");
  }

  @Test
  void mistakesGetTheirStatus() throws IOException {
    Outcome unknown = ofRdmamap("list", "--simulate", "mainframe");
    assertThat(unknown.status()).isEqualTo(2);
    assertThat(unknown.err()).contains("choose from [laptop, roce-server,");
    assertThat(ofRdmamap("list", "--simulate", "pod", "--root", temp.toString()).status())
        .isEqualTo(2);
    assertThat(ofRdmamap("capture", "--simulate", "pod").status()).isEqualTo(2);
    assertThat(ofRdmamap("capture", "--simulate", "pod", temp + "/no/file").status()).isEqualTo(1);

    Path cut = Files.writeString(temp.resolve("cut"), "rdmamap-capture 1\n[files]\nfile /sy");
    Outcome refused = ofRdmamap("list", "--root", cut.toString());
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("line 3: the capture is truncated");
  }
}
