package every;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.job.Allocator;
import io.rdmamap.job.Lease;
import io.rdmamap.job.Share;
import io.rdmamap.job.Usage;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.kubernetes.KubernetesNode;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.qos.QosReader;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Path;
import java.util.List;

/** Does each module's main job, and leaves a capture of the GPU node in the file that is named. */
public final class EveryModule {
  private EveryModule() {}

  public static void main(String[] args) {
    try (FakeHost gpu = FakeHost.of(HostPreset.GPU_NODE);
        FakeHost roce = FakeHost.of(HostPreset.ROCE_SERVER)) {
      Capture.of(gpu.host()).writeTo(Path.of(args[0]));
      onInfiniBand(gpu.host());
      onRoce(roce.host());
    }
    try {
      LaneReader.of(RdmaHost.at(Path.of("/"))).netdev("lo");
      throw new AssertionError("linux: the loopback interface has statistics");
    } catch (RdmaException e) {
      check("linux: " + e, e.getMessage().contains("reports no ethtool statistics"));
    }
    // Only the kernel can say this, so the native call was made.
    var qos = QosReader.of(RdmaHost.at(Path.of("/"))).readNetdevs(List.of("lo"));
    check("linux: " + qos, qos.toString().contains("its driver has no DCB"));
  }

  private static void onInfiniBand(RdmaHost host) {
    Inventory inventory = host.inventory();
    check("core", inventory.devices().size() == 9);
    try (Lease lease = Allocator.of(host).acquire(2)) {
      check("lease", lease.ports().size() == 2 && lease.usage().isComplete());
      check("JSON of a share", viaJson(lease.share(), Share.class).equals(lease.share()));
      check("JSON of usage", viaJson(lease.usage(), Usage.class).equals(lease.usage()));
    }
    try (Fabric fabric = Fabric.open(host)) {
      check("fabric", fabric.sweep().graph().links().size() >= 8);
    }
    KubernetesNode node = KubernetesNode.of(inventory);
    check("labels", "8".equals(node.labels().get("rdmamap.io/usable-rails")));
    check("CDI", node.cdiSpec().toYaml().contains("/dev/infiniband/uverbs0"));
    check("JSON of devices", viaJson(inventory, Inventory.class).equals(inventory));
    CounterSnapshot counters = host.counters();
    check("JSON of counters", viaJson(counters, CounterSnapshot.class).equals(counters));
  }

  private static void onRoce(RdmaHost host) {
    LaneSnapshot lanes = LaneReader.of(host).snapshot();
    check("ethtool", viaJson(lanes, LaneSnapshot.class).netdevs().containsKey("eth0"));
    try (RdmaNetlink netlink = RdmaNetlink.open(host)) {
      check("netlink", netlink.connections().iterator().hasNext());
    }
    check("QoS", QosReader.of(host).read().netdevs().containsKey("eth0"));
    HealthReport report = HealthPolicy.installed().examine(host);
    check("JSON of health", viaJson(report, HealthReport.class).equals(report));
    check("the modules' rules", RdmaJson.write(report).contains("pause-storm"));
    SimpleMeterRegistry registry = new SimpleMeterRegistry();
    try (RdmaMetrics metrics = RdmaMetrics.of(host)) {
      metrics.bindTo(registry);
      check("micrometer", registry.find("rdma.port.info").gauges().size() == 2);
    }
  }

  private static <T> T viaJson(T value, Class<T> type) {
    return RdmaJson.read(RdmaJson.write(value), type);
  }

  private static void check(String what, boolean holds) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }
}
