package io.rdmamap.cli.internal.placement;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvCommandTest {
  @TempDir Path folder;
  @AutoClose private final FakeHost fake = FakeHost.of(HostPreset.GPU_NODE);
  private final List<String> gpus =
      fake.host().gpus().stream().map(gpu -> gpu.address().toString()).toList();

  private static Outcome simulated(String... args) {
    return Outcome.ofRdmamap(
        ObjectArrays.concat(new String[] {"env", "--simulate=gpu-node"}, args, String.class));
  }

  @Test
  void takesGpusAsSchedulersAndNvidiaSmiSpellThem() {
    JsonNode share = simulated("--json", "--gpu", gpus.get(2), "--gpu", gpus.get(3)).json();

    assertThat(share.path("ports").toString()).isEqualTo("[\"mlx5_2/1\",\"mlx5_3/1\"]");
    assertThat(share.path("variables").path("NVSHMEM_HCA_LIST").asText())
        .isEqualTo("mlx5_2:1,mlx5_3:1");
    assertThat(share.path("deviceNodes").valueStream().map(JsonNode::asText))
        .containsExactly(
            "/dev/infiniband/uverbs2", "/dev/infiniband/uverbs3", "/dev/infiniband/rdma_cm");
    assertThat(simulated("--json", "--gpu", gpus.get(3), gpus.get(2)).json()).isEqualTo(share);
    String listed = "0000" + gpus.get(2) + "\r\n0000" + gpus.get(3) + ",\n";
    assertThat(simulated("--json", "--gpu", listed.toUpperCase(Locale.ROOT)).json())
        .isEqualTo(share);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", ",", "0", "GPU-8f2a"})
  void aValueThatNamesNoGpuDoesNotGiveEveryRail(String value) {
    Outcome outcome = simulated("--gpu", value);

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"$(touch x)", "`touch x`", "a';touch x;'", "\"; touch x #", "a\\b !$HOME"})
  void aShellTakesAnyNameAsText(String name) throws Exception {
    fake.device("mlx5_0").rename(name);
    Path root = fake.exportTo(folder.resolve("root"));
    String lines = Outcome.ofRdmamap("env", "--root=" + root, "--gpu", gpus.get(0)).text();

    Process shell =
        new ProcessBuilder("sh", "-c", "eval \"$0\"; printenv NCCL_IB_HCA", lines)
            .directory(folder.toFile())
            .start();
    assertThat(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .isEqualTo("=" + name + ":1\n");
    assertThat(Files.exists(folder.resolve("x"))).isFalse();
  }

  @Test
  void noUsablePortIsStatusOneWithTheReason() {
    IntStream.range(0, 8).forEach(i -> fake.port("mlx5_" + i, 1).linkDown());
    Outcome outcome = Outcome.ofRdmamap("env", "--root=" + fake.exportTo(folder));

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).containsMatch("no rail is usable; mlx5_0/1: .*it is not active");
  }
}
