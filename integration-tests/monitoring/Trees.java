package monitoring;

import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;
import java.util.Locale;

/** Writes the sysfs trees that bin/monitoring-tests reads. Arguments: FOLDER FIRMWARE_VERSION. */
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
  }
}
