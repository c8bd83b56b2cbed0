package io.rdmamap.examples;

import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_VF;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rdmamap.RdmaDevices;
import io.rdmamap.capture.Capture;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostFault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.junit.WithFakeHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a project with no RDMA hardware tests its own code. */
class UsablePortsTest {
  @Test
  @WithFakeHost(HostPreset.ROCE_SERVER)
  void skipsAPortThatIsDown(FakeHost fake) {
    fake.port("mlx5_0", 1).linkDown();
    assertEquals(List.of("mlx5_1/1"), UsablePorts.find());
  }

  @Test
  @WithFakeHost
  void survivesAFailingDriverAndReadsNoCounter(FakeHost fake) {
    fake.fail("/sys/class/infiniband/mlx5_1/ports/1", Fault.TIMED_OUT);
    assertEquals(List.of("mlx5_0/1"), UsablePorts.find());
    assertEquals(List.of(), fake.log().under("hw_counters").touched());
  }

  @Test
  @WithFakeHost(HostPreset.ROCE_SERVER)
  void skipsADeadRail(FakeHost fake) {
    fake.inject(HostFault.DEAD_RAIL);
    assertEquals(List.of("mlx5_1/1"), UsablePorts.find());
  }

  @Test
  void worksWithoutTheExtension() {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").rxe("rxe0", "eth0").build();
        var override = RdmaDevices.override(fake.host())) {
      assertEquals(List.of("mlx5_0/1", "rxe0/1"), UsablePorts.find());
    }
  }

  @Test
  void measuresARateWithoutWaiting() {
    FakeHost.Builder builder =
        FakeHost.builder()
            .pciSwitch("switch0", pci -> pci.numaNode(1))
            .gpu(pci -> pci.behind("switch0"))
            .device(MLX5, "mlx5_0", d -> d.pci(pci -> pci.behind("switch0")))
            .device(MLX5_VF, "mlx5_1", d -> d.parent("mlx5_0").firmwareVersion("28.43.1014"))
            .mlx5Roce("mlx5_2", "eth0")
            .vlan("eth0", 100)
            .addresses("eth0.100", "198.51.100.7");
    try (var fake = builder.build()) {
      var before = fake.host().counters();
      fake.port("mlx5_0", 1).receive(8_000_000);
      fake.advance(Duration.ofSeconds(2));
      var port = fake.host().counters().since(before).requirePort("mlx5_0", 1);
      assertEquals(4_000_000, port.traffic().rxBytes().perSecond().orElseThrow());
    }
  }

  @Test
  @WithFakeHost
  void replaysWhatProductionSaw(FakeHost production, @TempDir Path folder) {
    production.port("mlx5_1", 1).linkDown();
    Path file = folder.resolve("node17.capture");
    Capture.builder(RdmaDevices.host()).masked().take().writeTo(file);

    try (var fake = FakeHost.load(file);
        var override = RdmaDevices.override(fake.host())) {
      assertEquals(List.of("mlx5_0/1"), UsablePorts.find());
    }
  }
}
