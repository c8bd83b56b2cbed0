package io.rdmamap.examples;

import com.google.common.base.Ticker;
import io.rdmamap.RdmaDevices;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.ethtool.FakeLanes;
import java.io.IOException;
import java.time.Duration;

/**
 * Runs {@link MetricsServer} on a simulated host, to try dashboards and alerts with no hardware.
 */
public final class SimulatedMetricsServer {
  private SimulatedMetricsServer() {}

  public static void main(String[] args) throws IOException {
    FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
    fake.port("mlx5_0", 1).flow(5_000_000_000L, 2_000_000_000L);
    fake.port("mlx5_1", 1).setCounter("out_of_buffer", 42);
    FakeLanes.on(fake).netdev("eth1").pause(Direction.RX, 3, 17, Duration.ofMillis(250));
    fake.follow(Ticker.systemTicker());
    RdmaDevices.override(fake.host());
    MetricsServer.main(args);
  }
}
