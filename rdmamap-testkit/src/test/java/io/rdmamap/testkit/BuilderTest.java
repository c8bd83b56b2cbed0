package io.rdmamap.testkit;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.testkit.DeviceProfile.EFA;
import static io.rdmamap.testkit.DeviceProfile.MLX4;
import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_ROCE;
import static io.rdmamap.testkit.DeviceProfile.MLX5_SF;
import static io.rdmamap.testkit.DeviceProfile.MLX5_VF;
import static io.rdmamap.testkit.DeviceProfile.RXE;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.RdmaDevice;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class BuilderTest {
  private static DynamicTest refused(String message, UnaryOperator<FakeHost.Builder> setUp) {
    return dynamicTest(
        message,
        () ->
            assertThat(
                    assertThrows(
                        IllegalArgumentException.class,
                        () -> setUp.apply(FakeHost.builder()).build()))
                .hasMessageThat()
                .contains(message));
  }

  @TestFactory
  List<DynamicTest> contradictionsAreNamed() {
    return List.of(
        refused("two devices are named a", b -> b.mlx5("a").rxe("a", "eth0")),
        refused("two netdevs are named e", b -> b.mlx5Roce("a", "e").mlx5Roce("b", "e")),
        refused("a and b are both on e", b -> b.rxe("a", "e").rxe("b", "e")),
        refused(
            "no rxe device on a VLAN", b -> b.ethernet("e", "ice").vlan("e", 5).rxe("a", "e.5")),
        refused(
            "b needs Ethernet, not ib0",
            b -> b.device(MLX5, "a", d -> d.netdevs("ib0")).rxe("b", "ib0")),
        refused("eth9.5 needs netdev eth9", b -> b.mlx5("a").vlan("eth9", 5)),
        refused("no netdev eth9", b -> b.mlx5("a").addresses("eth9", "10.0.0.1")),
        refused("has 10.0.0.1 already", b -> b.mlx5("a").addresses("ib0", "10.0.0.1", "10.0.0.1")),
        refused("with no prefix", b -> b.mlx5("a").addresses("ib0", "10.0.0.1/24")),
        refused("e cannot join y", b -> b.ethernet("e", "ice").bond("x", "e").bond("y", "e")),
        refused("a needs parent", b -> b.device(MLX5_VF, "a")),
        refused("a refers to pf", b -> b.device(MLX5_VF, "a", d -> d.parent("pf"))),
        refused("which is a MLX5", b -> b.mlx5("p").device(MLX5_SF, "a", d -> d.parent("p"))),
        refused("no PCI function", b -> b.device(RXE, "a", d -> d.pci(p -> p.numaNode(1)))),
        refused("has 0 netdev(s)", b -> b.device(EFA, "a", d -> d.netdevs("eth0"))),
        refused("has 2 netdev(s)", b -> b.device(MLX4, "a", d -> d.netdevs("ib0"))),
        refused("a has no port 2", b -> b.device(MLX5, "a", d -> d.portDown(2))),
        refused("no room for an address", b -> b.device(MLX5_ROCE, "a", d -> d.gidSlots(3))),
        refused("no earlier PCI switch", b -> b.gpu(p -> p.behind("s"))),
        refused(
            "decides its NUMA node",
            b -> b.pciSwitch("s", p -> {}).gpu(p -> p.behind("s").numaNode(1))),
        refused(
            "GPU 0 and a both have PCI address 0000:3b:00.0",
            b ->
                b.gpu(p -> p.address("0000:3b:00.0"))
                    .device(MLX5, "a", d -> d.pci(p -> p.address("0000:3B:00.0")))),
        refused(
            "at most PCIe generation 3", b -> b.device(MLX4, "a", d -> d.pci(p -> p.link(4, 8)))),
        refused("does not allow \"a/b\"", b -> b.mlx5("a/b")),
        refused("1 to 15 bytes", b -> b.rxe("a", "a-very-long-name")),
        refused("without . or ..", b -> b.file("/sys/../../etc/x", "")),
        refused("the host has no /sys/nothing", b -> b.fail("/sys/nothing", Fault.IO_ERROR)),
        refused("files of the host conflict", b -> b.file("/sys/a", "").file("/sys/a/b", "")));
  }

  @Test
  void emptyHostHasNoRdma() {
    try (FakeHost fake = FakeHost.builder().build()) {
      assertThat(fake.host().inventory().devices()).isEmpty();
      assertThat(fake.host().inventory().problems()).isEmpty();
    }
  }

  @Test
  void everythingCanBeOverridden() {
    try (FakeHost fake =
        FakeHost.builder()
            .device(
                MLX4,
                "a",
                d ->
                    d.nodeGuid("b8ce:f603:0071:f6fc")
                        .firmwareVersion("1 \"x\"")
                        .portDown(2)
                        .file("board_id", "mine")
                        .pci(p -> p.address("0000:10:00.0").numaNode(-1).link(2, 4)))
            .remove("/sys/class/infiniband/a/hca_type")
            .link("/sys/class/infiniband/ghost", "../../devices/nowhere")
            .build()) {
      RdmaDevice device = fake.host().devices().get(0);
      PciFunction function = device.pciFunction().orElseThrow();
      assertThat(device.nodeGuid().orElseThrow().toString()).isEqualTo("b8ce:f603:0071:f6fc");
      assertThat(device.firmwareVersion()).hasValue("1 \"x\"");
      assertThat(device.boardId()).hasValue("mine");
      assertThat(device.hcaType()).isEmpty();
      assertThat(device.ports().get(1).isActive()).isFalse();
      assertThat(fake.port("a", 2).counter("link_downed")).isEqualTo(0);
      assertThat(function.address().toString()).isEqualTo("0000:10:00.0");
      assertThat(function.numaNode()).isEmpty();
      assertThat(function.currentLink()).hasValue(new PciLink(5.0, 4));
      assertThat(fake.host().inventory().problems().toString()).contains("ghost");
    }
  }

  @Test
  void hostsOfOneBuilderAreIndependent() {
    FakeHost.Builder builder = FakeHost.builder().mlx5("a");
    try (FakeHost first = builder.build();
        FakeHost second = builder.build()) {
      first.device("a").unplug();
      assertThat(second.host().deviceNames()).containsExactly("a");
    }
  }

  @Test
  void addressesAndNodesDoNotRunOut() {
    FakeHost.Builder builder = FakeHost.builder();
    for (int i = 0; i < 260; i++) {
      builder.device(DeviceProfile.IRDMA, "d" + i);
    }
    try (FakeHost fake = builder.build()) {
      List<RdmaDevice> devices = fake.host().devices();
      assertThat(devices.stream().map(RdmaDevice::pciAddress).distinct().count()).isEqualTo(260);
      assertThat(fake.netdevs().stream().flatMap(n -> n.addresses().stream()).distinct().count())
          .isEqualTo(260);
    }
  }

  @Test
  void listingReadsNoCounterOrPartitionKey() {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      fake.host().devices();
      assertThat(
              fake.log().touched().stream().filter(p -> p.matches(".*/(.*counters|cm_.*|pkeys).*")))
          .isEmpty();
      assertThat(fake.log().under("gids").reads()).hasSize(8);
      // Each of these is a port query, and so a firmware command.
      assertThat(fake.log().under("ports/1").reads().stream().filter(p -> p.matches(".*/1/[^/]+")))
          .hasSize(8);
      assertThat(fake.log().reads()).containsNoDuplicates();
      assertThat(fake.log().reads()).hasSize(45);
    }
  }
}
