package monitoring;

import io.rdmamap.capture.Capture;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.ethtool.FakeLanes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** Writes the hosts that bin/monitoring-tests reads. Arguments: FOLDER FIRMWARE_VERSION. */
final class Trees {
  public static void main(String[] args) {
    FakeHost.Builder every = FakeHost.builder().mlx5Roce("pf", "pf0");
    for (DeviceProfile profile : DeviceProfile.values()) {
      boolean child = profile == DeviceProfile.MLX5_VF || profile == DeviceProfile.MLX5_SF;
      every.device(
          profile,
          profile.name().toLowerCase(Locale.ROOT),
          d -> (child ? d.parent("pf") : d).gidSlots(8));
    }
    try (FakeHost fake = every.build()) {
      fake.exportTo(Path.of(args[0], "every-driver"));
    }
    try (FakeHost fake =
        FakeHost.builder()
            .device(DeviceProfile.MLX5_ROCE, "mlx5_0", d -> d.firmwareVersion(args[1]))
            .build()) {
      fake.exportTo(Path.of(args[0], "mlx5"));
    }
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      fake.port("mlx5_1", 1).setCounter("out_of_buffer", 42);
      FakeLanes.on(fake).netdev("eth1").pause(Direction.RX, 3, 17, Duration.ofMillis(250));
      Capture.of(fake.host()).writeTo(Path.of(args[0], "paused.capture"));
    }
  }
}
