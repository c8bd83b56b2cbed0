package io.rdmamap.json;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaSettings;
import io.rdmamap.capture.Capture;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.PciSettings;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings survive a capture and JSON. */
@Tag("slow")
class SettingsJsonTest {
  @TempDir Path folder;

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

  @Test
  void capturesAndJsonCarryEverySettingAndAMaskedCaptureNoName() {
    fake.settings()
        .mtu("eth0", 9000)
        .subnet("eth0", "192.0.2.0/24")
        .lockedMemory(65_536)
        .acs(true)
        .iommu("DMA-FQ")
        .peerMemory(true)
        .virtualMachine(true)
        .pciDriver("0000:69:00.0", "");
    fake.file("/proc/self/cgroup", "0::/alice/job\n")
        .file("/sys/fs/cgroup/alice/rdma.max", "mlx5_0 hca_handle=2 hca_object=max\n");
    HostSettings original = read();
    assertThat(original.pciFunctions().stream().map(PciSettings::kind).distinct()).hasSize(4);
    assertThat(replay(Capture.of(fake.host()))).isEqualTo(original);
    assertThat(RdmaJson.read(RdmaJson.write(original), HostSettings.class)).isEqualTo(original);

    Capture masked = Capture.builder(fake.host()).masked().take();
    assertThat(masked.text()).doesNotContainMatch("alice|000200C0");
    HostSettings again = replay(masked);
    assertThat(again.problems()).isEmpty();
    assertThat(again.pciFunctions()).isEqualTo(original.pciFunctions());
    assertThat(again.virtualMachine()).hasValue(true);
    assertThat(getOnlyElement(again.netdev("eth0").orElseThrow().subnets()).prefixLength())
        .isEqualTo(24);
    assertThat(getOnlyElement(again.process().orElseThrow().cgroupLimits()).limit()).isEqualTo(2);
  }

  private HostSettings replay(Capture capture) {
    capture.writeTo(folder.resolve("host.capture"));
    try (var replayed = FakeHost.load(folder.resolve("host.capture"))) {
      return RdmaSettings.read(replayed.host());
    }
  }
}
