package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManyPortsTest {
  @ParameterizedTest
  @ValueSource(strings = {"VFs", "representors", "InfiniBand"})
  void fourTimesThePortsOpenFourTimesTheFiles(String kind) {
    assertThat(opens(kind, 32) / opens(kind, 8)).isAtMost(4.1);
  }

  /** Counts the opens and listings of a first sample, which also describes every device. */
  private static double opens(String kind, int ports) {
    FakeHost.Builder host = FakeHost.builder();
    host.device(
        DeviceProfile.MLX5_ROCE,
        "pf",
        d -> (kind.equals("representors") ? d.switchdev(ports) : d).gidSlots(8));
    for (int i = 0; i < ports; i++) {
      if (kind.equals("InfiniBand")) {
        host.mlx5("ib" + i);
      } else {
        host.device(DeviceProfile.MLX5_VF, "vf" + i, d -> d.parent("pf").gidSlots(8));
      }
    }
    try (FakeHost fake = host.build();
        Rig rig = new Rig(fake)) {
      assertThat(rig.scrape()).containsEntry("rdma_devices", ports + 1.0);
      return fake.log().opens().size() + fake.log().listings().size();
    }
  }
}
