package io.rdmamap.spark.cluster;

import io.rdmamap.testkit.FakeFleet;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps three fake hosts on disk for {@link ClusterProof}, and changes them when it says so. */
public final class FakeHosts {
  static final String FIRMWARE = "22.39.1002";
  static final long BYTES = 4_000_000;

  private FakeHosts() {}

  /** Takes the folder in which to keep them. */
  public static void main(String[] args) throws Exception {
    Path scratch = Path.of(args[0]);
    FakeFleet fleet =
        FakeFleet.of(
                3,
                host ->
                    host.mlx5Roce("mlx5_0", "eth0")
                        .mlx5Roce("mlx5_1", "eth1")
                        .mlx5Roce("mlx5_2", "eth2")
                        .alter("mlx5_1", d -> d.firmwareVersion(FIRMWARE))
                        .alter("mlx5_2", d -> d.portDown(1)))
            // Only on the third host is the dead port this container's own, and so a fault.
            .except(1, host -> host.alter("mlx5_2", d -> d.withoutDeviceNodes()))
            .except(2, host -> host.alter("mlx5_2", d -> d.withoutDeviceNodes()))
            .except(2, host -> host.alter("mlx5_1", d -> d.withoutDeviceNodes()))
            .except(3, host -> host.alter("mlx5_0", d -> d.withoutDeviceNodes()))
            .except(3, host -> host.alter("mlx5_1", d -> d.firmwareVersion("22.31.1014")));
    try (FakeHost first = fleet.build(1);
        FakeHost second = fleet.build(2);
        FakeHost third = fleet.build(3)) {
      first.mirrorTo(scratch.resolve("node01"));
      second.mirrorTo(scratch.resolve("node02"));
      third.mirrorTo(scratch.resolve("node03"));
      System.out.println("ready");
      awaitOrder(scratch.resolve("send"));
      first.port("mlx5_0", 1).transmit(BYTES);
      awaitOrder(scratch.resolve("pull"));
      third.port("mlx5_1", 1).linkDown();
    }
  }

  private static void awaitOrder(Path file) throws InterruptedException {
    while (!Files.exists(file)) {
      Thread.sleep(100);
    }
  }
}
