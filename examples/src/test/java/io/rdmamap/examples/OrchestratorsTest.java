package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrchestratorsTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(printed, true, UTF_8);

  @Test
  void containerGetsOnlyItsOwnNodes() {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").mlx5("mlx5_1").build()) {
      assertThat(GiveContainerDevices.arguments(fake.host(), List.of("mlx5_1"), out))
          .containsExactly("--device=/dev/infiniband/uverbs1", "--device=/dev/infiniband/rdma_cm");
      assertThat(printed.size()).isEqualTo(0);

      fake.remove("/dev/infiniband/rdma_cm").remove("/sys/class/misc/rdma_cm");
      assertThat(GiveContainerDevices.arguments(fake.host(), List.of("mlx5_1"), out)).hasSize(1);
      assertThat(printed.toString(UTF_8)).contains("load the module rdma_ucm");
    }
  }

  @Test
  void ncclGetsOneListForAllGpusAndUcxOneForEach() {
    String all = "=mlx5_0:1,mlx5_1:1,mlx5_2:1,mlx5_3:1,mlx5_4:1,mlx5_5:1,mlx5_6:1,mlx5_7:1";
    try (var fake = FakeHost.of(HostPreset.GPU_NODE)) {
      assertThat(NcclPerGpu.variables(fake.host()).values())
          .containsExactlyElementsIn(
              IntStream.range(0, 8)
                  .mapToObj(i -> Map.of("NCCL_IB_HCA", all, "UCX_NET_DEVICES", "mlx5_" + i + ":1"))
                  .toList());
    }
  }

  @Test
  void roceAlsoGetsAGidIndex() {
    try (var fake =
        FakeHost.builder()
            .gpu(p -> {})
            .mlx5Roce("mlx5_0", "eth0")
            .addresses("eth0", "192.0.2.1")
            .build()) {
      assertThat(NcclPerGpu.variables(fake.host()).values())
          .containsExactly(
              Map.of(
                  "NCCL_IB_HCA",
                  "=mlx5_0:1",
                  "NCCL_IB_GID_INDEX",
                  "3",
                  "UCX_NET_DEVICES",
                  "mlx5_0:1",
                  "UCX_IB_GID_INDEX",
                  "3"));
    }
  }

  @Test
  void gateMindsTheFabricButNotStorage() throws InterruptedException {
    try (var fake = FakeHost.of(HostPreset.GPU_NODE)) {
      assertThat(GateNode.admit(fake.host(), () -> flap(fake, "mlx5_bond_0"), out)).isTrue();
      assertThat(GateNode.admit(fake.host(), () -> flap(fake, "mlx5_3"), out)).isFalse();
    }
    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "FAILED link-flap mlx5_3/1: link_downed rose by 1 in 10 s; the limit is 0");
  }

  private static void flap(FakeHost fake, String device) {
    fake.advance(Duration.ofSeconds(10)).port(device, 1).flap();
  }

  @Test
  void endpointOfAPod() {
    try (var fake = FakeHost.of(HostPreset.POD)) {
      assertThat(FindEndpoint.pingpongArguments(fake.host(), "192.0.2.8/29"))
          .hasValue("-d mlx5_0 -i 1 -g 7");
      assertThat(FindEndpoint.pingpongArguments(fake.host(), "10.0.0.0/8")).isEmpty();
    }
  }
}
