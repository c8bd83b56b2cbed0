package io.rdmamap.placement;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.PORT;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Totals;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PortRolesTest {
  private static final long GIGABIT = 1_000_000_000;
  private static final String NET = "sys/class/net/";

  private static List<PortRole> roles(RdmaHost host) {
    return host.inventory().ports().stream().map(RdmaPort::role).toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"SWITCHDEV", "CONNECTX8", "B200_NODE", "SRIOV_HOST", "LAPTOP"})
  void roleIsTheSameForCountersUnderAnyFilterAndInAContainer(HostPreset preset) {
    try (var fake = FakeHost.of(preset);
        var pod = FakeHost.builder().preset(preset).containerView().build()) {
      RdmaHost host = fake.host();
      assertThat(roles(host).stream().anyMatch(role -> role != PortRole.PHYSICAL)).isTrue();
      assertThat(roles(pod.host())).isEqualTo(roles(host));
      assertThat(host.counters().ports().stream().map(PortCounters::role).toList())
          .isEqualTo(roles(host));
      for (RdmaPort port : host.inventory().ports()) {
        assertThat(roles(host.narrow(DeviceFilter.onlyPorts(List.of(port.id())))))
            .containsExactly(port.role());
      }
    }
  }

  @Test
  void switchdevShowsInACopyThatLostItsEmptyFolders() {
    try (var fake = FakeHost.of(HostPreset.SWITCHDEV)) {
      List<PortRole> whole = roles(fake.host());
      for (int port = 1; port <= 4; port++) {
        fake.remove("sys/class/infiniband/mlx5_0/ports/" + port + "/gids");
      }
      assertThat(roles(fake.host())).isEqualTo(whole);
    }
  }

  @Test
  void planesStandInForAParentThatIsFilteredOut() {
    try (var fake =
        FakeHost.builder().device(DeviceProfile.CONNECTX8, "a", d -> d.planes("smi")).build()) {
      fake.port("a", 1).receive(4004).flap();
      Totals<Reading> totals =
          getOnlyElement(
              fake.host().narrow(DeviceFilter.only("smi")).counters().totals(Scope.HOST));
      assertThat(totals.traffic().rxBytes().value()).isEqualTo(Reading.of(4004));
      assertThat(totals.counter(PORT, "link_downed").orElseThrow().value())
          .isEqualTo(Reading.of(1));
    }
  }

  @Test
  void underLagThePeersRepresentorsFollowTheUplink() {
    try (var fake =
        FakeHost.builder()
            .device(DeviceProfile.MLX5_ROCE, "a", d -> d.switchdev(5).netdevs("p0"))
            .device(DeviceProfile.MLX5_ROCE, "b", d -> d.sameAdapterAs("a").netdevs("p1"))
            .bond("bond0", "p0", "p1")
            .build()) {
      fake.device("b").unplug();
      RdmaPort uplink = fake.host().inventory().port(new PortId("a", 4)).orElseThrow();
      assertThat(uplink.role()).isEqualTo(PortRole.UPLINK);
      assertThat(uplink.capacity()).hasValue(200 * GIGABIT);
      fake.netdev("p1").carrier(false);
      assertThat(fake.host().inventory().port(uplink.id()).orElseThrow().capacity())
          .hasValue(100 * GIGABIT);
    }
  }

  @ParameterizedTest
  @CsvSource({"b0, 20", "e0, 10"})
  void softwareDeviceCarriesABondOnlyIfItStandsOnIt(String netdev, int gigabits) {
    var host = FakeHost.builder().ethernet("e0", "ixgbe").ethernet("e1", "ixgbe");
    try (var fake = host.bond("b0", "e0", "e1").rxe("a", netdev).build()) {
      assertThat(fake.host().inventory().ports().get(0).capacity()).hasValue(gigabits * GIGABIT);
    }
  }

  @Test
  void bondOverTwoDevicesLeavesEachOneCable() {
    try (var fake =
        FakeHost.builder().mlx5Roce("a", "e0").mlx5Roce("b", "e1").bond("b0", "e0", "e1").build()) {
      RdmaPort port = fake.host().inventory().ports().get(0);
      assertThat(port.role()).isEqualTo(PortRole.PHYSICAL);
      assertThat(port.bond().orElseThrow().netdev()).isEqualTo("b0");
      assertThat(port.capacity()).hasValue(100 * GIGABIT);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "802.3ad 4, eth1/operstate, up, 200",
    "balance-xor 2, eth1/operstate, up, 200",
    "active-backup 1, eth1/operstate, up, 100",
    "802.3ad 4, eth1/operstate, down, 100",
    "802.3ad 4, eth1/bonding_slave/mii_status, going down, 100",
    "802.3ad 4, eth1/bonding_slave/state, backup, 100"
  })
  void utilisationOfABondIsOfItsLiveMembers(String mode, String file, String text, int gigabits) {
    try (var fake =
            FakeHost.builder()
                .device(DeviceProfile.MLX5_BOND, "a", d -> d.flow(50 * GIGABIT / 8, 0))
                .build();
        Sampler sampler = fake.host().sampler()) {
      fake.file(NET + "eth1/bonding_slave/mii_status", "up\n")
          .file(NET + "eth1/bonding_slave/state", "active\n");
      sampler.sample();
      fake.file(NET + "bond0/bonding/mode", mode + "\n").file(NET + file, text + "\n");
      fake.advance(Duration.ofSeconds(10));
      CounterSnapshot before = sampler.sample();
      fake.advance(Duration.ofSeconds(1));
      assertThat(sampler.sample().since(before).requirePort("a", 1).rxUtilization())
          .hasValue(50.0 / gigabits);
      assertThat(fake.host().inventory().ports().get(0).capacity()).hasValue(gigabits * GIGABIT);
    }
  }

  @Test
  void efaHasNoUtilisation() {
    try (var fake = FakeHost.builder().device(DeviceProfile.EFA, "a", d -> d.flow(9, 9)).build()) {
      CounterSnapshot before = fake.host().counters();
      CounterSnapshot after = fake.advance(Duration.ofSeconds(1)).host().counters();
      assertThat(after.since(before).requirePort("a", 1).rxUtilization()).isEmpty();
    }
  }

  @Test
  void filterByLinkReachesEveryReader() {
    try (var fake = FakeHost.builder().mlx5("ib").mlx5Roce("roce", "eth0").build()) {
      RdmaHost ethernet = fake.host().narrow(DeviceFilter.linkLayer(LinkLayer.ETHERNET));
      assertThat(ethernet.deviceNames()).containsExactly("roce");
      assertThat(ethernet.counters().devices()).hasSize(1);
      assertThat(Capture.of(ethernet).deviceNames()).containsExactly("roce");

      try (Sampler fast = fake.host().narrow(DeviceFilter.rateAtLeast(200 * GIGABIT)).sampler()) {
        assertThat(getOnlyElement(fast.sample().devices()).name()).isEqualTo("ib");
        fake.port("roce", 1).rate("200 Gb/sec (4X HDR)");
        fake.advance(Duration.ofSeconds(10));
        assertThat(fast.sample().devices()).hasSize(2);
      }
    }
  }
}
