package io.rdmamap.support;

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
}
