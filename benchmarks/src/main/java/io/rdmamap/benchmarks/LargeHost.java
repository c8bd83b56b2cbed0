package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Problem;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;

/** {@code make DEVICES FOLDER} writes a host of virtual functions; {@code bind FOLDER} binds it. */
final class LargeHost {
  private static final int DEVICES_PER_ADAPTER = 250;
  private static final int GID_SLOTS = 256;

  private LargeHost() {}

  public static void main(String[] args) {
    if (args[0].equals("make")) {
      make(Integer.parseInt(args[1]), Path.of(args[2]));
    } else {
      bind(RdmaHost.at(Path.of(args[1])));
    }
  }

  private static void make(int devices, Path folder) {
    FakeHost.Builder host = FakeHost.builder();
    for (int i = 0; i < devices; i++) {
      String parent = "pf" + i / DEVICES_PER_ADAPTER;
      if (i % DEVICES_PER_ADAPTER == 0) {
        host.device(DeviceProfile.MLX5_ROCE, parent, d -> d.gidSlots(GID_SLOTS));
      } else {
        host.device(DeviceProfile.MLX5_VF, "vf" + i, d -> d.parent(parent).gidSlots(GID_SLOTS));
      }
    }
    try (FakeHost fake = host.build()) {
      fake.exportTo(folder);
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
