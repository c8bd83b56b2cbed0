package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Problem;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * {@code make DEVICES FOLDER} writes a host of virtual functions; {@code bind DEVICES FOLDER} binds
 * so many of its devices.
 */
final class LargeHost {
  private static final int DEVICES_PER_ADAPTER = 250;
  private static final int GID_SLOTS = 256;

  /** The rest are hard links to the last of these, which is empty: far quicker to make. */
  private static final int BUILT_SLOTS = 5;

  private LargeHost() {}

  public static void main(String[] args) throws IOException {
    int devices = Integer.parseInt(args[1]);
    if (args[0].equals("make")) {
      make(devices, Path.of(args[2]));
    } else {
      RdmaHost host = RdmaHost.at(Path.of(args[2]));
      String[] names = host.deviceNames().stream().limit(devices).toArray(String[]::new);
      bind(host.narrow(DeviceFilter.only(names)));
    }
  }

  private static void make(int devices, Path folder) throws IOException {
    FakeHost.Builder host = FakeHost.builder();
    for (int i = 0; i < devices; i++) {
      String parent = "pf" + i / DEVICES_PER_ADAPTER;
      if (i % DEVICES_PER_ADAPTER == 0) {
        host.device(DeviceProfile.MLX5_ROCE, parent, d -> d.gidSlots(BUILT_SLOTS));
      } else {
        host.device(DeviceProfile.MLX5_VF, "vf" + i, d -> d.parent(parent).gidSlots(BUILT_SLOTS));
      }
    }
    try (FakeHost fake = host.build()) {
      fake.exportTo(folder);
    }
    for (String device : RdmaHost.at(folder).deviceNames()) {
      Path port = folder.resolve("sys/class/infiniband/" + device + "/ports/1").toRealPath();
      for (String table : List.of("gids/", "gid_attrs/types/", "gid_attrs/ndevs/")) {
        for (int slot = BUILT_SLOTS; slot < GID_SLOTS; slot++) {
          Files.createLink(port.resolve(table + slot), port.resolve(table + (BUILT_SLOTS - 1)));
        }
      }
    }
  }

  /** Prints how many devices have meters, having checked that none of those is missing. */
  private static void bind(RdmaHost host) {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    try (RdmaMetrics metrics = RdmaMetrics.of(host)) {
      metrics.bindTo(registry);
      for (Problem problem : metrics.problems()) {
        // A copy has no lanes or connections to read, and says so.
        checkState(problem.aspect() != Problem.Aspect.DEVICE, "%s", problem);
        checkState(problem.kind() != Problem.Kind.TIMED_OUT, "%s", problem);
      }
      System.err.println(registry.getMeters().size() + " meters");
      System.out.println(registry.find("rdma.device.info").meters().size());
    }
  }
}
