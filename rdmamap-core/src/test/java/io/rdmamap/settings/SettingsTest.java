package io.rdmamap.settings;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaHost;
import io.rdmamap.RdmaSettings;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.Problem;
import io.rdmamap.placement.Subnet;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class SettingsTest {

  private final FakeHost fake =
      FakeHost.builder()
          .pciSwitch("plx", p -> p.address("0000:21:00.0"))
          .gpu(p -> p.behind("plx"))
          .device(
              DeviceProfile.MLX5_ROCE,
              "mlx5_0",
              d -> d.netdevs("eth0").gidSlots(8).pci(p -> p.behind("plx")))
          .device(DeviceProfile.MLX5, "mlx5_1", d -> d.pci(p -> p.address("0000:69:00.0")))
          .build();

  @AfterEach
  void close() {
    fake.close();
  }

  private HostSettings read() {
    return RdmaSettings.read(fake.host());
  }

  private PciFunction adapter() {
    return fake.host().device("mlx5_0").orElseThrow().pciFunction().orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "MLX5_ROCE, 1500, 1024",
    "MLX5_ROCE, 4191, 2048",
    "MLX5_ROCE, 4192, 4096",
    "MLX5_ROCE, 9000, 4096",
    "BNXT_RE, 1119, 512",
    "IRDMA, 4096, 4096",
    "RXE, 4176, 4096",
    "RXE, 4175, 2048",
    "SIW, 2048, 2048",
    "MLX5, 4092, 0",
  })
  void rdmaMtuIsDerivedAsTheDriverDoes(DeviceProfile profile, int netdev, int rdma) {
    try (var host = FakeHost.builder().device(profile, "d", d -> d.netdevs("n0")).build()) {
      host.settings().mtu("n0", netdev);
      assertThat(host.host().inventory().ports().get(0).derivedMtu())
          .isEqualTo(rdma == 0 ? OptionalInt.empty() : OptionalInt.of(rdma));
    }
  }

  @Test
  void aPodsOwnEth0IsNotThePortsNetdev() {
    try (var pod = FakeHost.of(HostPreset.POD)) {
      pod.file("/sys/class/net/eth0/mtu", "1450\n")
          .file("/sys/class/net/eth0/address", "0a:58:0a:f4:00:07\n");
      assertThat(pod.host().inventory().ports().get(0).derivedMtu()).isEmpty();
      assertThat(RdmaSettings.read(pod.host()).netdevs().stream().map(NetdevSettings::name))
          .containsExactly("net1");
    }
  }

  @Test
  void netdevs() {
    fake.settings().subnet("eth0", "192.0.2.0/25").arp("all", "arp_ignore", 1);
    fake.settings().arp("eth0", "arp_announce", 2);
    fake.port("mlx5_0", 1).flap();
    NetdevSettings eth0 = read().netdev("eth0").orElseThrow();
    assertThat(eth0.isDown()).isFalse();
    assertThat(eth0.carrierChanges()).hasValue(3);
    assertThat(eth0.bitsPerSecond()).hasValue(100_000_000_000L);
    assertThat(eth0.subnets()).containsExactly(Subnet.parse("192.0.2.0/25"));
    assertThat(eth0.arp()).containsAtLeast("arp_ignore", 1, "arp_announce", 2, "rp_filter", 0);

    fake.port("mlx5_0", 1).linkDown();
    fake.file("/sys/class/net/eth0/speed", "-1\n");
    assertThat(read().netdev("eth0").orElseThrow().isDown()).isTrue();
    assertThat(read().netdev("eth0").orElseThrow().bitsPerSecond()).isEmpty();
    assertThat(read().problems()).isEmpty();
  }

  @Test
  void pathHasOneHopForEachLink() {
    fake.settings().pciSlot("0000:21:00.0", 3, 8);
    assertThat(read().pathOf(adapter()).stream().map(hop -> hop.best().orElseThrow().toString()))
        .containsExactly("16.0 GT/s x16", "8.0 GT/s x8")
        .inOrder();
  }

  @Test
  void pciSettings() {
    fake.settings().iommu("identity");
    fake.file("/sys/bus/pci/devices/" + adapter().address() + "/sriov_totalvfs", "16\n");
    PciSettings settings = read().pciFunction(adapter().address()).orElseThrow();
    assertThat(settings.function().subsystemVendorId()).hasValue(0x15b3);
    assertThat(settings.totalVirtualFunctions()).hasValue(16);
    assertThat(settings.iommuGroup()).isPresent();
    assertThat(settings.iommuType()).hasValue("identity");
  }

  @Test
  void acsIsFoundAlongTheChainAndUnknownWithoutPrivilege() throws IOException {
    var bridge = adapter().bridges().get(2);
    Path config = fake.root().resolve("sys/bus/pci/devices/" + bridge + "/config");
    ByteBuffer space = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);
    space.putInt(0x100, 0xfb41_0003).putInt(0xfb4, 0xf241_0001).putInt(0xf24, 0x0001_000d);
    Files.write(config, space.putShort(0xf2a, (short) 0x1d).array());
    assertThat(read().pciFunction(bridge).orElseThrow().acsControl()).hasValue(0x1d);
    Files.write(config, space.putInt(0xf24, 0x1001_0002).array()); // A loop, and no ACS.
    assertThat(read().pciFunction(bridge).orElseThrow().acsControl()).hasValue(0);
    Files.write(config, new byte[64]);
    assertThat(read().pciFunction(bridge).orElseThrow().acsControl()).isEmpty();
  }

  @Test
  void aCapabilityInAUserNamespaceLiftsNoLimit() {
    fake.settings().lockedMemory(65_536).mayLockAnyMemory(true);
    assertThat(read().process().orElseThrow().mayLockAnyMemory()).hasValue(true);
    fake.file("/proc/self/uid_map", "         0     100000      65536\n");
    assertThat(read().process().orElseThrow().mayLockAnyMemory()).hasValue(false);
  }

  @ParameterizedTest
  @CsvSource({"'0::/a/b', /sys/fs/cgroup", "'3:rdma:/a/b\n0::/c', /sys/fs/cgroup/rdma"})
  void limitsAboveTheCgroupCount(String membership, String mount) {
    fake.file("/proc/self/cgroup", membership)
        .file(mount + "/a/rdma.max", "mlx5_0 hca_handle=2 hca_object=max \n")
        .file(mount + "/a/rdma.current", "mlx5_0 hca_handle=1 hca_object=9 \n")
        .file(mount + "/a/b/rdma.max", "mlx5_0 hca_handle=max hca_object=max \n");
    ProcessLimits process = read().process().orElseThrow();
    assertThat(process.cgroup()).hasValue(mount + "/a/b");
    assertThat(process.cgroupLimits())
        .containsExactly(
            new CgroupLimit(mount + "/a", "mlx5_0", "hca_handle", 2, OptionalLong.of(1)));
  }

  @Test
  void anotherProcessIsLookedUpFromOutsideItsRoot() {
    fake.settings().lockedMemory(1).subnet("eth0", "192.0.2.0/24");
    fake.file("/proc/7/limits", "Max locked memory 8192 unlimited bytes\n")
        .link("/proc/7/root", "/")
        .link("/proc/7/ns/net", "net:[2]")
        .link("/proc/self/ns/net", "net:[1]");
    HostSettings settings = RdmaSettings.read(RdmaHost.at(fake.root().resolve("proc/7/root")));
    assertThat(settings.process().orElseThrow().pid()).hasValue(7);
    assertThat(settings.process().orElseThrow().lockedMemory()).hasValue(8192);
    assertThat(settings.netdev("eth0").orElseThrow().arp()).isEmpty();
  }

  @Test
  void whatIsMissingOrUnreadableIsNotOff() {
    HostSettings bare = read();
    assertThat(bare.process()).isEmpty();
    assertThat(bare.peerMemory()).isEmpty();
    assertThat(bare.virtualMachine()).isEmpty();
    fake.settings().lockedMemory(65_536);
    fake.fail("/proc/self/limits", Fault.PERMISSION_DENIED);
    assertThat(read().process().orElseThrow().lockedMemory()).isEmpty();
    assertThat(getOnlyElement(read().problems()).aspect()).isEqualTo(Problem.Aspect.SETTINGS);
  }
}
