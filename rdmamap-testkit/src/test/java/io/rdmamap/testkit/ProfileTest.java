package io.rdmamap.testkit;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the library makes of each profile and preset. */
class ProfileTest {
  static FakeHost withOne(DeviceProfile profile) {
    boolean child = profile == DeviceProfile.MLX5_VF || profile == DeviceProfile.MLX5_SF;
    return child
        ? FakeHost.builder()
            .mlx5Roce("pf", "p0")
            .device(profile, "dut", d -> d.parent("pf"))
            .build()
        : FakeHost.builder().device(profile, "dut").build();
  }

  @ParameterizedTest
  @CsvSource({
    "MLX5, mlx5_core, InfiniBand, ib0, 1, UVERBS UMAD ISSM RDMA_CM, true",
    "MLX5_ROCE, mlx5_core, Ethernet, eth0, 4, UVERBS UMAD RDMA_CM, true",
    "MLX5_BOND, mlx5_core, Ethernet, bond0 eth0 eth1, 4, UVERBS UMAD RDMA_CM, true",
    "MLX5_VF, mlx5_core, Ethernet, eth0, 4, UVERBS UMAD RDMA_CM, true",
    "MLX5_SF, mlx5_core, Ethernet, eth0, 4, UVERBS UMAD RDMA_CM, true",
    "MLX4, mlx4_core, InfiniBand, ib0 ib1, 1, UVERBS UMAD UMAD ISSM ISSM RDMA_CM, true",
    "MLX4_ROCE, mlx4_core, Ethernet, eth0 eth1, 4, UVERBS UMAD UMAD RDMA_CM, true",
    "RXE, rxe, Ethernet, eth0, 2, UVERBS UMAD RDMA_CM, false",
    "RXE_LEGACY, rxe, Ethernet, eth0, 2, UVERBS UMAD RDMA_CM, false",
    "SIW, siw, Ethernet, eth0, 1, UVERBS RDMA_CM, false",
    "IRDMA, i40e, Ethernet, eth0, 1, UVERBS RDMA_CM, true",
    "IRDMA_ROCE, ice, Ethernet, eth0, 2, UVERBS UMAD RDMA_CM, true",
    "BNXT_RE, bnxt_en, Ethernet, eth0, 4, UVERBS UMAD RDMA_CM, true",
    "EFA, efa, Unspecified, '', 1, UVERBS RDMA_CM, true",
    "HFI1, hfi1, InfiniBand, ib0, 1, UVERBS UMAD ISSM RDMA_CM, true",
  })
  void profileReadsBack(
      DeviceProfile profile,
      String driver,
      String linkLayer,
      String netdevs,
      int gids,
      String nodes,
      boolean countsBytes) {
    try (FakeHost fake = withOne(profile)) {
      RdmaDevice device = fake.host().device("dut").orElseThrow();
      RdmaPort port = device.ports().get(0);
      assertThat(fake.host().inventory().problems()).isEmpty();
      assertThat(device.driver()).hasValue(driver);
      assertThat(port.isActive()).isTrue();
      assertThat(port.linkLayer().toString()).ignoringCase().isEqualTo(linkLayer);
      assertThat(String.join(" ", device.netdevs())).isEqualTo(netdevs);
      assertThat(port.gids()).hasSize(gids);
      assertThat(String.join(" ", device.charDevices().stream().map(c -> c.kind().name()).toList()))
          .isEqualTo(nodes);
      assertThat(device.charDevices().stream().allMatch(CharDevice::isPresent)).isTrue();

      fake.port("dut", 1).receive(80_000).transmit(8_000);
      var traffic = fake.host().counters().requirePort("dut", 1).traffic();
      assertThat(traffic.rxBytes().isAvailable()).isEqualTo(countsBytes);
      if (countsBytes) {
        assertThat(traffic.rxBytes().longValueExact()).isEqualTo(80_000);
        assertThat(traffic.txBytes().longValueExact()).isEqualTo(8_000);
      }
      if (profile != DeviceProfile.SIW) {
        assertThat(traffic.rxPackets().longValueExact()).isEqualTo(20);
      }
      fake.assertNoOpenHandles();
    }
  }

  @ParameterizedTest
  @EnumSource(
      names = {"SIW", "RXE_LEGACY"},
      mode = EnumSource.Mode.EXCLUDE)
  void fakeAndCatalogueAgreeOnWidths(DeviceProfile profile) {
    try (FakeHost fake = withOne(profile)) {
      int checked = 0;
      for (var counter : fake.host().counters().requirePort("dut", 1).counters()) {
        var info = counter.info();
        if (info.bits().isPresent() && !info.group().isConnectionManager()) {
          String name = info.group().folder() + "/" + info.name();
          FakePort port = fake.port("dut", 1);
          for (int i = 0; i < 3; i++) {
            port.advanceCounter(name, Long.MAX_VALUE);
          }
          assertThat(name + " " + Long.bitCount(port.counter(name)))
              .isEqualTo(name + " " + info.bits().getAsInt());
          checked++;
        }
      }
      assertThat(checked).isGreaterThan(10);
    }
  }

  @Test
  void legacyRxeCountersAreUnsupportedNotZero() {
    try (FakeHost fake = withOne(DeviceProfile.RXE_LEGACY)) {
      fake.port("dut", 1).advanceCounter("cm_tx_msgs/req", 3);
      var port = fake.host().counters().requirePort("dut", 1);
      assertThat(port.reading(CounterGroup.PORT, "port_rcv_data").reason())
          .hasValue(Reading.Reason.UNSUPPORTED);
      assertThat(port.reading(CounterGroup.CM_TX_MESSAGES, "req").value())
          .hasValue(BigInteger.valueOf(3));
    }
  }

  @ParameterizedTest
  @EnumSource
  void presetIsCleanAndTheSameEveryTime(HostPreset preset) {
    try (FakeHost first = FakeHost.of(preset);
        FakeHost second = FakeHost.of(HostPreset.named(preset.toString()))) {
      assertThat(first.host().inventory().problems()).isEmpty();
      assertThat(first.host().devices()).isNotEmpty();
      assertThat(first.host().inventory()).isEqualTo(second.host().inventory());
    }
  }

  @Test
  void gpuNodePairsGpusWithDevicesUnderSwitches() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      List<PciFunction> gpus = fake.host().gpus();
      assertThat(gpus).hasSize(8);
      for (int i = 0; i < 8; i++) {
        PciFunction gpu = gpus.get(i);
        PciFunction nic = fake.host().device("mlx5_" + i).orElseThrow().pciFunction().orElseThrow();
        assertThat(gpu.bridges()).hasSize(3);
        assertThat(nic.bridges().subList(0, 2)).isEqualTo(gpu.bridges().subList(0, 2));
        assertThat(nic.bridges().get(2)).isNotEqualTo(gpu.bridges().get(2));
        assertThat(gpu.numaNode()).hasValue(i / 4);
        assertThat(nic.localCpus()).contains(i / 4 * 16);
        assertThat(nic.currentLink()).isEqualTo(nic.maximumLink());
      }
      assertThat(gpus.stream().map(PciFunction::hostBridge).distinct().count()).isEqualTo(4);

      CounterSnapshot before = fake.host().counters();
      CounterDelta delta = fake.advance(Duration.ofSeconds(2)).host().counters().since(before);
      assertThat(delta.requirePort("mlx5_0", 1).traffic().rxBytes().perSecond())
          .hasValue(310e9 / 8);
    }
  }

  @Test
  void sriovHostLinksFunctionsToTheirParent() {
    try (FakeHost fake = FakeHost.of(HostPreset.SRIOV_HOST)) {
      List<RdmaDevice> devices = fake.host().devices();
      PciFunction physical = devices.get(0).pciFunction().orElseThrow();
      assertThat(physical.virtualFunctions()).hasSize(4);
      assertThat(devices.get(3).pciFunction().orElseThrow().virtualFunctionIndex()).hasValue(2);
      assertThat(devices.get(5).auxiliaryId()).isPresent();
      assertThat(devices.get(5).pciAddress()).hasValue(physical.address());
      assertThat(devices.stream().map(RdmaDevice::systemImageGuid).distinct().count()).isEqualTo(1);
    }
  }

  @Test
  void podSeesAReducedCopy() {
    try (FakeHost fake = FakeHost.of(HostPreset.POD)) {
      List<RdmaDevice> devices = fake.host().devices();
      assertThat(devices.get(0).ports().get(0).gids().stream().map(GidEntry::index))
          .containsAtLeast(4, 5, 6, 7);
      assertThat(devices.get(0).ports().get(0).gid(7).orElseThrow().netdev()).hasValue("net1");
      assertThat(devices.get(0).charDevices().get(0).isPresent()).isTrue();
      assertThat(devices.get(1).charDevices().get(0).isPresent()).isFalse();
      assertThat(fake.host().counters().requirePort("mlx5_0", 1).traffic().rxBytes().isAvailable())
          .isFalse();
      assertThat(fake.port("mlx5_0", 1).advanceCounter("out_of_buffer", 4).hwCounters())
          .containsEntry("out_of_buffer", 4L);
    }
  }
}
