package io.rdmamap.agent.dra;

import com.google.common.collect.ImmutableBiMap;
import io.rdmamap.device.PortId;
import io.rdmamap.kubernetes.KubernetesNode;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.watch.HealthMonitor;
import java.util.Map;

/** A simulated host with its monitor, on the testkit's clock. */
final class Node implements AutoCloseable {
  final FakeHost fake;
  private final HealthMonitor monitor;
  private final Map<PortId, String> names;

  Node(HostPreset preset) {
    this(FakeHost.builder().preset(preset));
  }

  Node(FakeHost.Builder host) {
    fake = host.build();
    monitor = HealthMonitor.builder(fake.host()).start(fake.scheduler());
    names = ImmutableBiMap.copyOf(KubernetesNode.of(monitor.rails()).ports()).inverse();
  }

  /** Returns what the slices call a device's first port. */
  String name(String device) {
    return names.get(new PortId(device, 1));
  }

  Supply look() {
    return new Supply(fake.host(), monitor.look());
  }

  @Override
  public void close() {
    monitor.close();
    fake.close();
  }
}
