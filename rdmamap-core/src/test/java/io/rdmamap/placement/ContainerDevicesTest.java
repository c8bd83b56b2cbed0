package io.rdmamap.placement;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.device.CharDevice;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.FunctionBuilder;
import io.rdmamap.internal.value.PortBuilder;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ContainerDevicesTest {
  private static List<String> names(ContainerDevices needs) {
    return needs.nodes().stream().map(CharDevice::name).toList();
  }

  private static CharDevice node(CharDevice.Kind kind, String name, int port) {
    return new CharDevice(
        kind,
        name,
        port == 0 ? OptionalInt.empty() : OptionalInt.of(port),
        OptionalInt.empty(),
        OptionalInt.empty(),
        true,
        false);
  }

  @Test
  void umadAndIssmOnlyOnRequest() {
    try (var fake = FakeHost.builder().device(DeviceProfile.MLX4, "mlx4_0").build()) {
      ContainerDevices needs = ContainerDevices.of(fake.host().devices());
      assertThat(names(needs)).containsExactly("uverbs0", "rdma_cm").inOrder();
      assertThat(names(needs.withUmad()))
          .containsExactly("uverbs0", "umad0", "umad1", "rdma_cm")
          .inOrder();
      assertThat(names(needs.withIssm())).containsAtLeast("issm0", "issm1");
      assertThat(needs.withIssm().missing()).isEmpty();
    }
  }

  @Test
  void connectX8HasTwoDevicesOnOneFunction() {
    PciFunction pci = FunctionBuilder.of(PciAddress.parse("3b:00.0")).build();
    CharDevice cm = node(CharDevice.Kind.RDMA_CM, "rdma_cm", 0);
    RdmaDevice verbs =
        DeviceBuilder.of("mlx5_0")
            .pciFunction(pci)
            .ports(List.of(port("mlx5_0", 1)))
            .charDevices(
                List.of(
                    node(CharDevice.Kind.UVERBS, "uverbs0", 0),
                    node(CharDevice.Kind.UMAD, "umad0", 1),
                    cm))
            .build();
    List<RdmaPort> planes = new ArrayList<>();
    List<CharDevice> nodes = new ArrayList<>(List.of(cm));
    for (int n = 1; n <= 4; n++) {
      planes.add(port("smi1", n));
      nodes.addAll(
          List.of(
              node(CharDevice.Kind.UMAD, "umad" + n, n),
              node(CharDevice.Kind.ISSM, "issm" + n, n)));
    }
    List<RdmaDevice> both =
        List.of(
            verbs,
            DeviceBuilder.of("smi1").pciFunction(pci).ports(planes).charDevices(nodes).build());

    assertThat(names(ContainerDevices.of(both).withUmad()))
        .containsExactly("uverbs0", "umad0", "umad1", "umad2", "umad3", "umad4", "rdma_cm");
    assertThat(ContainerDevices.of(both).withIssm().missing()).isEmpty();
    assertThat(Topology.ofRails(Rails.of(both)).nearest(pci))
        .containsExactly(new PortId("mlx5_0", 1));
  }

  private static RdmaPort port(String device, int number) {
    return PortBuilder.of(new PortId(device, number))
        .state(PortState.ACTIVE)
        .linkLayer(LinkLayer.INFINIBAND)
        .build();
  }

  @ParameterizedTest
  @EnumSource(names = {"IRDMA", "MLX5_ROCE", "EFA"})
  void usableWithoutIssm(DeviceProfile profile) {
    try (var fake = FakeHost.builder().device(profile, "nic0").build()) {
      assertThat(ContainerDevices.isUsable(fake.host().devices().get(0))).isTrue();
      assertThat(ContainerDevices.of(fake.host().devices()).withIssm().missing()).isEmpty();
    }
  }

  @Test
  void noDeviceNeedsNothing() {
    assertThat(ContainerDevices.of(List.of()).nodes()).isEmpty();
    assertThat(ContainerDevices.of(List.of()).missing()).isEmpty();
  }

  @Test
  void unloadedModulesAreNamed() {
    RdmaDevice bare = DeviceBuilder.of("mlx5_0").ports(List.of(port("mlx5_0", 1))).build();
    assertThat(
            ContainerDevices.of(List.of(bare)).withUmad().missing().stream()
                .map(MissingNode::toString))
        .containsExactly(
            "/dev/infiniband/uverbsN of mlx5_0 does not exist: load the module ib_uverbs",
            "/dev/infiniband/umadN of mlx5_0/1 does not exist: load the module ib_umad",
            "/dev/infiniband/rdma_cm does not exist: load the module rdma_ucm");
  }

  @Test
  void visibleIsNotUsable() {
    try (var fake = FakeHost.of(HostPreset.POD)) {
      List<RdmaDevice> devices = fake.host().devices();
      assertThat(devices.stream().map(ContainerDevices::isUsable))
          .containsExactly(true, false)
          .inOrder();
      assertThat(ContainerDevices.of(devices).missing().get(0).toString())
          .startsWith("/dev/infiniband/uverbs1 of mlx5_1 is not in /dev");
    }
  }
}
