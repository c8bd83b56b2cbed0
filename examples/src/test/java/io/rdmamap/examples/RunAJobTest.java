package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.job.Allocator;
import io.rdmamap.job.Usage;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunAJobTest {
  @AutoClose private final FakeHost fake = FakeHost.of(HostPreset.GPU_NODE);

  @Test
  void theJobGetsItsRailsAndGivesThemBack(@TempDir Path folder) throws Exception {
    Allocator allocator = Allocator.of(fake.host());
    Path output = folder.resolve("output");

    Usage usage =
        RunAJob.run(
            allocator,
            new ProcessBuilder("printenv", "NCCL_IB_HCA").redirectOutput(output.toFile()));

    assertThat(Files.readString(output)).isEqualTo("=mlx5_0:1,mlx5_1:1\n");
    assertThat(usage.isComplete()).isTrue();
    assertThat(allocator.leases()).isEmpty();
  }

  @Test
  void aJobOnTheLastGpuGetsTheLastRail() {
    ProcessBuilder job = new ProcessBuilder();
    RunAJob.prepare(fake.host(), List.of(fake.host().gpus().get(7).address()), job);

    assertThat(job.environment()).containsEntry("UCX_NET_DEVICES", "mlx5_7:1");
  }
}
