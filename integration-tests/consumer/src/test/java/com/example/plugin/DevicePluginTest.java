package com.example.plugin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rdmamap.device.PciFunction;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.junit.WithFakeHost;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

@WithFakeHost(HostPreset.GPU_NODE)
class DevicePluginTest {
  @Test
  void deviceWhoseLinkFlapsIsUnhealthy(FakeHost fake) {
    DevicePlugin plugin = new DevicePlugin();
    fake.port("mlx5_3", 1).flap();
    fake.advance(Duration.ofSeconds(5));
    assertEquals(
        List.of("mlx5_3"),
        plugin.advertise().stream()
            .filter(device -> !device.healthy())
            .map(DevicePlugin.Advertised::id)
            .toList());
  }

  @Test
  void eachGpuPrefersItsOwnSwitchsDevices(FakeHost fake) {
    List<PciFunction> gpus = fake.host().gpus();
    DevicePlugin plugin = new DevicePlugin();
    List<String> first = plugin.prefer(gpus.get(0).address().toString(), fake.host().deviceNames());
    List<String> last = plugin.prefer(gpus.get(7).address().toString(), fake.host().deviceNames());
    assertTrue(
        first.contains("mlx5_0") && Collections.disjoint(first, last), first + " and " + last);
  }

  @Test
  void allocationHasNodesAndEnvironment() {
    DevicePlugin.Allocation allocation = new DevicePlugin().allocate(List.of("mlx5_1"));
    assertEquals(
        Set.of("/dev/infiniband/uverbs1", "/dev/infiniband/rdma_cm"),
        Set.copyOf(allocation.deviceNodes()));
    assertEquals(Map.of("NCCL_IB_HCA", "=mlx5_1:1"), allocation.environment());
  }
}
