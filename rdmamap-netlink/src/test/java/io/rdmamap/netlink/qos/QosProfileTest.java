package io.rdmamap.netlink.qos;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.fleet.FleetComparison;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.qos.FakeQos;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** With this module there, a host's profile has its QoS. */
class QosProfileTest {
  private static HostProfile profile(Consumer<FakeHost> change) {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      change.accept(fake);
      return HostProfile.read(fake.host());
    }
  }

  @Test
  void aComparisonFindsMtuAndQos() {
    HostProfile usual = profile(fake -> {});
    Map<String, HostProfile> hosts = new TreeMap<>(Map.of("h0", usual, "h1", usual, "h2", usual));
    hosts.put("h3", profile(f -> f.settings().mtu("eth1", 9000)));
    hosts.put(
        "h4", profile(f -> FakeQos.on(f).change("eth0", qos -> qos.pfcPriorities(List.of(5)))));
    List<String> found =
        FleetComparison.of(hosts).differences().entries().stream()
            .map(e -> e.getKey() + " " + e.getValue())
            .toList();
    assertThat(found).hasSize(2);
    assertThat(found.get(0)).isEqualTo("h3 mlx5_1/1: mtu is 4096, not 1024");
    assertThat(found.get(1)).startsWith("h4 mlx5_0/1: qos.pfcPriorities is 5, not ");
  }
}
