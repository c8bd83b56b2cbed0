package io.rdmamap.testkit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class UnplugAndReleaseTest {
  private final ExecutorService pool = Executors.newCachedThreadPool();

  @AfterEach
  void stop() {
    pool.shutdown();
  }

  @Test
  void aGpuLeavesTheBusAndComesBack() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      RdmaHost host = fake.host();
      List<PciFunction> gpus = host.gpus();
      PciAddress first = gpus.get(0).address();
      fake.unplugGpu(first);
      assertThat(host.gpus()).isEqualTo(gpus.subList(1, 8));
      assertThat(host.pciFunction(first)).isEmpty();
      assertThat(assertThrows(IllegalArgumentException.class, () -> fake.unplugGpu(first)))
          .hasMessageThat()
          .contains("no GPU at " + first);
      fake.replugGpu(first).replugGpu(first);
      assertThat(host.gpus()).isEqualTo(gpus);

      PciAddress adapter = host.devices().get(0).pciFunction().orElseThrow().address();
      assertThrows(IllegalArgumentException.class, () -> fake.unplugGpu(adapter));
    }
  }

  @Test
  void releaseReturnsOnceTheFreedReaderHasClosedItsFiles() {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      for (int i = 0; i < 20; i++) {
        fake.device("mlx5_0").hang();
        var reading = pool.submit(() -> fake.host().devices());
        while (fake.stuckReads().isEmpty() && !reading.isDone()) {
          Thread.onSpinWait();
        }
        assertThrows(AssertionError.class, fake::assertNoOpenHandles);
        fake.device("mlx5_0").release();
        assertThat(fake.openHandles()).isEmpty();
        assertThat(reading.isDone()).isTrue();
      }
    }
  }

  @Test
  void aFileThatAnotherThreadLeftOpenIsStillReported() throws Exception {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      var file = fake.root().resolve("sys/class/infiniband/mlx5_0/fw_ver");
      try (var leaked = pool.submit(() -> Files.newInputStream(file)).get()) {
        assertThat(assertThrows(AssertionError.class, fake::assertNoOpenHandles))
            .hasMessageThat()
            .contains("fw_ver");
      }
    }
  }
}
