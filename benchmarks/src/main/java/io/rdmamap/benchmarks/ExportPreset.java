package io.rdmamap.benchmarks;

import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Path;

/**
 * Writes a simulated host into a folder: {@code FOLDER} for the 8-GPU node, or {@code FOLDER VFS}
 * for one RoCE adapter with so many virtual functions.
 */
final class ExportPreset {
  private ExportPreset() {}

  public static void main(String[] args) {
    try (FakeHost fake =
        args.length > 1 ? withVfs(Integer.parseInt(args[1])) : FakeHost.of(HostPreset.GPU_NODE)) {
      fake.exportTo(Path.of(args[0]));
    }
  }

  private static FakeHost withVfs(int count) {
    FakeHost.Builder host = FakeHost.builder().device(DeviceProfile.MLX5_ROCE, "mlx5_0");
    for (int i = 1; i <= count; i++) {
      host.device(DeviceProfile.MLX5_VF, "mlx5_" + i, d -> d.parent("mlx5_0"));
    }
    return host.build();
  }
}
