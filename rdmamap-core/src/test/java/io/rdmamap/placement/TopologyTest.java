package io.rdmamap.placement;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.PciSpec;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
  private static void nic(FakeHost.Builder host, String name, Consumer<PciSpec> where) {
    host.device(DeviceProfile.MLX5, name, d -> d.gidSlots(1).pci(where));
  }

  private static List<String> assigned(FakeHost fake, List<PciFunction> gpus) {
    return Topology.ofRails(Rails.of(fake.host().devices())).assign(gpus).asMap().values().stream()
        .map(ports -> ports.stream().map(PortId::device).collect(joining("+")))
        .toList();
  }

  @Test
  void everyDistance() {
    var host =
        FakeHost.builder()
            .pciSwitch("top", p -> p.numaNode(0))
            .pciSwitch("left", p -> p.behind("top"))
            .pciSwitch("right", p -> p.behind("top"))
            .gpu(p -> p.behind("left"));
    nic(host, "a", p -> p.behind("left"));
    nic(host, "b", p -> p.behind("right"));
    nic(host, "c", p -> p.behind("top"));
    nic(host, "d", p -> p.numaNode(0));
    nic(host, "e", p -> p.numaNode(0).hostBridge(1));
    nic(host, "f", p -> p.numaNode(1));
    try (var fake = host.rxe("g", "eth0").build()) {
      Topology topology = Topology.ofRails(Rails.of(fake.host().devices()));
      PciFunction gpu = getOnlyElement(fake.host().gpus());
      assertThat(topology.distances(gpu).values().toString())
          .isEqualTo("[PIX, PXB, PXB, PHB, NODE, SYS, SYS]");
      assertThat(topology.localCpus(new PortId("f", 1)))
          .containsExactlyElementsIn(IntStream.range(16, 32).boxed().toList());

      fake.port("a", 1).linkDown();
      assertThat(Topology.ofRails(Rails.of(fake.host().devices())).nearest(gpu).toString())
          .isEqualTo("[b/1, c/1]");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0xc030, 0x0072, 0x1003, PIX",
    "0xc010, 0xa096, 0xa064, PIX",
    "0xc030, 0x0072, 0x0072, PXB",
    "0xc010, 0x0072, 0x1003, PXB"
  })
  void broadcomsNestedSwitchesAreOne(String id, String upper, String lower, PciDistance distance) {
    var host =
        FakeHost.builder()
            .pciSwitch("top", p -> p.address("0000:a0:00.0"))
            .pciSwitch("left", p -> p.behind("top").address("0000:a1:00.0"))
            .pciSwitch("right", p -> p.behind("top").address("0000:a2:00.0"))
            .gpu(p -> p.behind("left"));
    nic(host, "a", p -> p.behind("right"));
    nic(host, "b", p -> p.behind("top"));
    for (int i = 0; i < 3; i++) {
      String folder = "sys/bus/pci/devices/0000:a" + i + ":00.0/";
      host.file(folder + "device", id).file(folder + "subsystem_device", i == 0 ? upper : lower);
    }
    try (var fake = host.build()) {
      assertThat(
              Topology.ofRails(Rails.of(fake.host().devices()))
                  .distances(fake.host().gpus().get(0))
                  .values())
          .containsExactly(distance, distance);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0000:a0:00.0, 0x1002, 0x515e, 1",
    "0000:a0:00.0, 0x1002, 0x4752, 1",
    "0000:a0:00.0, 0x1a03, 0x2000, 1",
    "0000:00:02.0, 0x8086, 0x3e96, 1",
    "0000:a0:00.0, 0x1002, 0x744c, 2",
    "0000:a0:00.0, 0x8086, 0x56a0, 2"
  })
  void consoleChipIsNoGpu(String address, String vendor, String device, int gpus) {
    String folder = "sys/bus/pci/devices/" + address + "/";
    try (var fake = FakeHost.builder().gpu(p -> {}).gpu(p -> p.address(address)).build()) {
      fake.file(folder + "class", "0x030000").file(folder + "vendor", vendor);
      assertThat(fake.file(folder + "device", device).host().gpus()).hasSize(gpus);
    }
  }

  @Test
  void twoUnknownNodesAreNotTheSame() {
    var host = FakeHost.builder().gpu(p -> p.numaNode(-1));
    nic(host, "a", p -> p.numaNode(-1).hostBridge(1));
    try (var fake = host.build()) {
      assertThat(
              Topology.ofRails(Rails.of(fake.host().devices()))
                  .distances(fake.host().gpus().get(0))
                  .values())
          .containsExactly(PciDistance.SYS);
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 2, n0 n1", "4, 2, n0 n1 n0 n1", "2, 4, n0+n2 n1+n3", "1, 0, ''"})
  void oneSwitchIsSharedEvenly(int gpus, int nics, String expected) {
    var host = FakeHost.builder().pciSwitch("s", p -> {});
    IntStream.range(0, gpus).forEach(i -> host.gpu(p -> p.behind("s")));
    IntStream.range(0, nics).forEach(i -> nic(host, "n" + i, p -> p.behind("s")));
    try (var fake = host.build()) {
      assertThat(String.join(" ", assigned(fake, fake.host().gpus()))).isEqualTo(expected);
      assertThat(String.join(" ", assigned(fake, fake.host().gpus().reverse())))
          .isEqualTo(expected);
    }
  }

  @Test
  void slowerSpareIsLeftAlone() {
    try (var fake = FakeHost.builder().gpu(p -> {}).mlx5Roce("a", "eth0").mlx5("b").build()) {
      assertThat(assigned(fake, fake.host().gpus())).containsExactly("b");
    }
  }
}
