package io.rdmamap.testkit.netlink;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.capture.Capture;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.PortSpace;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.HostPreset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FakeConnectionsTest {
  private static final Owner APP = Owner.process(40, "app");

  private final FakeHost fake =
      FakeHost.builder()
          .mlx5Roce("mlx5_2", "eth0")
          .mlx5Roce("mlx5_10", "eth1")
          .vlan("eth0", 100)
          .addresses("eth0", "192.0.2.1")
          .addresses("eth0.100", "198.51.100.1", "2001:db8::1")
          .build();
  private final FakeConnections connections = FakeConnections.on(fake);
  private final FakePort port = fake.port("mlx5_2", 1);
  private final RdmaNetlink netlink = RdmaNetlink.open(fake.host());

  @Test
  void efasSrdQueuePairsAreListedAndCounted() {
    try (FakeHost efa = FakeHost.builder().device(DeviceProfile.EFA, "efa_0").build();
        RdmaNetlink reader = RdmaNetlink.open(efa.host())) {
      FakeConnections.on(efa)
          .add(
              new QueuePair(
                  "efa_0",
                  OptionalInt.of(1),
                  7,
                  QpType.DRIVER,
                  QpState.RTS,
                  OptionalInt.empty(),
                  OptionalLong.empty(),
                  OptionalLong.empty(),
                  OptionalLong.empty(),
                  Owner.unknown()));
      assertThat(reader.queuePairs().entries().stream().map(QueuePair::type))
          .containsExactly(QpType.DRIVER);
      assertThat(reader.resourceCounts().entries().get(0).byKind()).containsEntry("qp", 1L);
    }
  }

  @Test
  void theSimulatedKernelStaysOutOfTheAccessLog() {
    connections.listen(APP, "0.0.0.0:1").connect(port, APP, "192.0.2.1:2", "192.0.2.9:3");
    assertThat(fake.log().touched()).isEmpty();
    try (var narrow = RdmaNetlink.open(fake.host().narrow(DeviceFilter.only("mlx5_2")))) {
      assertThat(narrow.connections().entries()).hasSize(2);
      assertThat(narrow.namespaceMode()).isPresent();
    }
    assertThat(fake.log().under("mlx5_2").touched()).isNotEmpty();
    assertThat(fake.log().under("mlx5_10").touched()).isEmpty();
    assertThat(fake.log().under("netns_mode").touched()).isEmpty();
  }

  @AfterEach
  void nothingLeaks() {
    netlink.close();
    assertThat(connections.openSockets()).isEqualTo(0);
    fake.assertNoOpenHandles();
    fake.close();
  }

  @Test
  void aConnectionsNetdevIsTheOneWithItsAddress() {
    connections.listen(APP, "0.0.0.0:4420");
    for (String source :
        List.of(
            "192.0.2.1:1",
            "198.51.100.1:1",
            "[2001:db8::1]:1",
            "[::ffff:198.51.100.1]:1",
            "203.0.113.9:1")) {
      connections.listen(port, APP, source);
    }
    assertThat(
            netlink.connections().entries().stream()
                .map(c -> c.device() + " " + c.netdev().orElse("-")))
        .containsExactly(
            "mlx5_2 -",
            "mlx5_2 eth0",
            "mlx5_2 eth0.100",
            "mlx5_2 eth0.100",
            "mlx5_2 eth0.100",
            "mlx5_2 eth0",
            "mlx5_10 -")
        .inOrder();
  }

  @Test
  void ipoibHasNoNetdevInNetlinkButItsConnectionsDo() {
    try (var ib =
            FakeHost.builder().device(DeviceProfile.MLX5, "mlx5_0", d -> d.netdevs("ib0")).build();
        var client = RdmaNetlink.open(ib.host())) {
      FakeConnections.on(ib).listen(ib.port("mlx5_0", 1), APP, "192.0.2.1:1");
      assertThat(Capture.of(ib.host()).text()).contains("cm_id device=mlx5_0");
      assertThat(Capture.of(ib.host()).text()).doesNotContain("netdev=");
      assertThat(getOnlyElement(client.connections()).netdev()).hasValue("ib0");
    }
  }

  @Test
  void whatIsAddedComesBackThroughTheDecoder() {
    Connection id =
        new Connection(
            "mlx5_2",
            OptionalInt.empty(),
            Optional.empty(),
            OptionalLong.of(4_000_000_000L),
            ConnectionState.of(77),
            PortSpace.IB,
            Optional.of(CmAddress.parse("[fe80::2:c903:0:1]:0x00000000013f1c06/8001")),
            Optional.of(CmAddress.parse("[fe80::1%5]:65535")),
            OptionalInt.of(0xffffff),
            Optional.of(QpType.DRIVER),
            APP.withThread(41));
    QueuePair pair =
        new QueuePair(
            "mlx5_2",
            OptionalInt.empty(),
            9,
            QpType.UD,
            QpState.SQE,
            OptionalInt.empty(),
            OptionalLong.of(5),
            OptionalLong.empty(),
            OptionalLong.empty(),
            Owner.kernel("ib_ipoib"));
    CompletionQueue queue =
        new CompletionQueue(
            "mlx5_10",
            OptionalLong.of(3),
            4095,
            OptionalLong.empty(),
            OptionalLong.of(2),
            Owner.unknown());
    MemoryRegion region =
        new MemoryRegion("mlx5_10", OptionalLong.of(1), -1, OptionalLong.of(8), Owner.unknown());
    connections.add(id).add(pair).add(queue).add(region);

    var all = netlink.resources();
    assertThat(all.connections()).containsExactly(id);
    assertThat(all.queuePairs()).containsExactly(pair);
    assertThat(all.completionQueues()).containsExactly(queue);
    assertThat(all.memoryRegions()).containsExactly(region);
    assertThat(netlink.resourceCounts().entries().get(1).byKind())
        .containsExactly("cq", 1L, "qp", 0L, "cm_id", 0L, "mr", 1L);
  }

  @Test
  void aConnectionBreaksDisconnectsAndGoes() {
    FakeConnection one =
        connections.connect(port, APP, "192.0.2.1:1", "192.0.2.2:2").breakQueuePair();
    assertThat(getOnlyElement(netlink.queuePairs()).state()).isEqualTo(QpState.ERR);
    assertThat(getOnlyElement(netlink.connections()).qpNumber()).hasValue(one.qpNumber());
    one.disconnect();
    assertThat(getOnlyElement(netlink.connections()).state()).isEqualTo(ConnectionState.DISCONNECT);
    one.close();
    assertThat(netlink.resources().totalsByOwner()).isEmpty();

    connections.connect(port, APP.withThread(41), "192.0.2.1:1", "192.0.2.2:2");
    connections.exit(40);
    assertThat(netlink.resources().totalsByOwner()).isEmpty();
  }

  @Test
  void resourcesSurviveARenameButNotAReplug() {
    connections.listen(port, APP, "192.0.2.1:1");
    port.device().rename("uplink");
    assertThat(getOnlyElement(netlink.connections()).device()).isEqualTo("uplink");
    port.device().unplug().replug();
    assertThat(netlink.connections()).isEmpty();
    assertThat(netlink.connections().completeDevices()).hasSize(2);
  }

  @Test
  void aFailingDeviceCostsOnlyItsOwnList() {
    connections.listen(APP, "[::]:1").fail("mlx5_2");
    assertThat(getOnlyElement(netlink.connections()).device()).isEqualTo("mlx5_10");
    assertThat(getOnlyElement(netlink.connections().problems()).path())
        .isEqualTo("netlink:mlx5_2/cm_id");
    connections.heal("mlx5_2");
    assertThat(netlink.connections()).hasSize(2);
  }

  @Test
  void threadsShareOneClientOverDumpsOfManyPages() {
    for (int i = 0; i < 500; i++) {
      connections.connect(port, APP, "192.0.2.1:" + i, "192.0.2.2:2");
    }
    assertThat(
            IntStream.range(0, 16)
                .parallel()
                .map(i -> netlink.connections().entries().size())
                .boxed()
                .distinct())
        .containsExactly(500);
  }

  @Test
  void theNamespaceModeFollowsTheHost() {
    assertThat(netlink.namespaceMode()).hasValue(NamespaceMode.SHARED);
    try (var exclusive = FakeHost.builder().rxe("rxe0", "eth0").exclusiveNamespaces().build();
        var client = RdmaNetlink.open(exclusive.host())) {
      assertThat(client.namespaceMode()).hasValue(NamespaceMode.EXCLUSIVE);
    }
  }

  @ParameterizedTest
  @EnumSource(value = HostPreset.class, names = "SRIOV_HOST", mode = EnumSource.Mode.EXCLUDE)
  void presetsRunPrograms(HostPreset preset) {
    try (var host = FakeHost.of(preset);
        var client = RdmaNetlink.open(host.host())) {
      assertThat(client.resources().problems()).isEmpty();
      assertThat(client.connections()).isNotEmpty();
      assertThat(client.queuePairs()).isNotEmpty();
    }
  }
}
