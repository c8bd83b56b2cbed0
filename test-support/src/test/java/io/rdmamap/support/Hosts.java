package io.rdmamap.support;

import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.util.stream.IntStream;

/** Small hosts that the tests of several modules start from. */
public final class Hosts {
  private Hosts() {}

  /** RoCE adapters alone: {@code mlx5_0} on {@code eth0}, and so on. */
  public static FakeHost.Builder roceRails(int count) {
    FakeHost.Builder host = FakeHost.builder();
    IntStream.range(0, count).forEach(n -> host.mlx5Roce("mlx5_" + n, "eth" + n));
    return host;
  }

  /** A GPU and the RoCE adapter {@code mlx5_0} behind one switch, and {@code mlx5_1} elsewhere. */
  public static FakeHost gpuBesideAnAdapter() {
    return FakeHost.builder()
        .pciSwitch("plx", p -> p.address("0000:21:00.0"))
        .gpu(p -> p.behind("plx"))
        .device(
            DeviceProfile.MLX5_ROCE,
            "mlx5_0",
            d -> d.netdevs("eth0").gidSlots(8).pci(p -> p.behind("plx")))
        .device(DeviceProfile.MLX5, "mlx5_1", d -> d.pci(p -> p.address("0000:69:00.0")))
        .build();
  }
}
