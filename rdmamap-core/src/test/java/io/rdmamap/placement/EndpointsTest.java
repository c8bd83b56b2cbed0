package io.rdmamap.placement;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.GidEntry;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointsTest {
  private static Optional<String> owner(RdmaHost host, String address) {
    return host.endpoints()
        .withAddress(InetAddresses.forString(address))
        .first()
        .map(Endpoint::toString);
  }

  @Test
  void ipoibGoesThroughTheNetdev() {
    try (var fake =
        FakeHost.builder().mlx5("mlx5_0").mlx5("mlx5_1").addresses("ib1", "10.7.0.2").build()) {
      assertThat(owner(fake.host(), "10.7.0.2")).hasValue("mlx5_1/1 index 0 10.7.0.2 on ib1");
      assertThat(owner(fake.host(), "10.7.0.3")).isEmpty();
      // Without the seam, this process's interfaces do not speak for another machine's.
      assertThat(owner(RdmaHost.at(fake.root()), "10.7.0.2")).isEmpty();
    }
  }

  @Test
  void iwarpGoesThroughTheNetdev() {
    try (var fake =
        FakeHost.builder()
            .device(DeviceProfile.IRDMA, "irdma0", d -> d.netdevs("eth4"))
            .addresses("eth4", "10.7.0.2")
            .build()) {
      assertThat(owner(fake.host(), "10.7.0.2")).hasValue("irdma0/1 index 0 10.7.0.2 on eth4");
    }
  }

  @Test
  void vlanOverBondGivesEveryPort() {
    try (var fake =
        FakeHost.builder()
            .mlx5Roce("mlx5_0", "eth0")
            .mlx5Roce("mlx5_1", "eth1")
            .bond("bond0", "eth0", "eth1")
            .vlan("bond0", 77)
            .addresses("bond0.77", "10.77.0.1")
            .build()) {
      List<Endpoint> found = fake.host().endpoints().onNetdev("bond0.77").list();
      assertThat(found.stream().map(e -> e.portId().device())).containsExactly("mlx5_0", "mlx5_1");
      assertThat(found.get(0).address()).hasValue(InetAddresses.forString("10.77.0.1"));
    }
  }

  @Test
  void podPrefersItsOwnGidToTheHosts() {
    try (var fake = FakeHost.of(HostPreset.POD)) {
      // The kernel shows a pod the host's GIDs, but not the host's netdevs.

      assertThat(fake.host().endpoints().first().orElseThrow().toString())
          .isEqualTo("mlx5_0/1 index 7 192.0.2.12 on net1");
    }
  }

  /** A host whose pod took an IPv4 address before the host had one. */
  private static FakeHost hostWithPod(String podsNetdev) {
    FakeHost fake =
        FakeHost.builder()
            .mlx5Roce("a", "eth0")
            .ethernet("mgmt0", "igb")
            .macvlan("moved", "eth0")
            .addresses("eth0", "2001:db8::1")
            .addresses("moved", "192.0.2.12")
            .build();
    for (GidEntry gid : fake.host().inventory().ports().get(0).gids()) {
      if (gid.netdev().orElseThrow().equals("moved")) {
        fake.file("/sys/class/infiniband/a/ports/1/gid_attrs/ndevs/" + gid.index(), podsNetdev);
      }
    }
    return fake.remove("/sys/class/net/eth0/upper_moved").remove("/sys/class/net/moved");
  }

  private static String chosen(Endpoints search) {
    return search
        .first()
        .flatMap(Endpoint::address)
        .map(InetAddresses::toAddrString)
        .orElse("none");
  }

  @ParameterizedTest
  @ValueSource(strings = {"net1", "eth0", "mgmt0"})
  void hostNeverChoosesAPodsGid(String podsNetdev) {
    try (var fake = hostWithPod(podsNetdev)) {
      Endpoints search = fake.host().endpoints();
      GidPolicy nccl = GidPolicy.nccl(Map.of());
      assertThat(chosen(search)).isEqualTo("2001:db8::1");
      assertThat(chosen(search.using(nccl))).isEqualTo("none");
      assertThat(chosen(search.inSubnet(Subnet.parse("192.0.2.0/24")))).isEqualTo("none");
      assertThat(String.join("\n", search.explain())).contains("another network namespace");
      Endpoint asked = search.withAddress(InetAddresses.forString("192.0.2.12")).first().get();
      assertThat(
              chosen(
                  search.using(GidPolicy.nccl(Map.of("NCCL_IB_GID_INDEX", "" + asked.gidIndex())))))
          .isEqualTo("none");

      assertThat(fake.host().portsOf("mgmt0")).isEmpty();

      fake.netdev("eth0").addAddress("192.0.2.1");
      assertThat(chosen(fake.host().endpoints())).isEqualTo("192.0.2.1");
      assertThat(chosen(fake.host().endpoints().using(nccl))).isEqualTo("192.0.2.1");
      byte[] capture = Capture.of(fake.host()).text().getBytes(UTF_8);
      RdmaHost replay = Capture.replay(new ByteArrayInputStream(capture), "test");
      assertThat(replay.endpoints().first().orElseThrow().gidIndex())
          .isEqualTo(fake.host().endpoints().first().orElseThrow().gidIndex());
    }
  }

  @Test
  void partialCopyIsNoPod() {
    try (var fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      fake.netdev("eth0").removeAddress("192.0.2.1");
      fake.remove("/sys/class/net/eth0.100");
      assertThat(fake.host().endpoints().first().orElseThrow().netdev()).hasValue("eth0.100");
    }
  }
}
