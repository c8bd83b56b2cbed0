package io.rdmamap.fabric;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.fabric.SmallFabric.graphOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.testkit.FakeFleet;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.fabric.FakeFabric;
import io.rdmamap.testkit.fabric.FakeNode;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class LinksTest {
  @AutoClose private final SmallFabric small = new SmallFabric();

  @Test
  void eachLocalPortHasItsSwitchAndPort() {
    var links = small.fabric.localLinks().value();

    assertThat(links.keySet()).hasSize(3);
    assertThat(links.get(PortId.parse("mlx5_1/1")).b().id()).isEqualTo(small.left.port(2).id());
    assertThat(links.get(PortId.parse("mlx5_2/1")).b().id()).isEqualTo(small.right.port(1).id());
    assertThat(small.fabric.graph().links()).containsAtLeastElementsIn(links.values());
    assertThat(small.fabric.graph().links()).hasSize(5);
  }

  @ParameterizedTest
  @CsvSource({
    "2.5 Gb/sec (1X SDR), true",
    "20 Gb/sec (4X DDR), true",
    "80 Gb/sec (8X QDR), true",
    "168 Gb/sec (12X FDR), true",
    "100 Gb/sec (4X EDR), true",
    "100 Gb/sec (2X HDR), true",
    "400 Gb/sec (4X NDR), true",
    "800 Gb/sec (4X XDR), false"
  })
  void aLinkIsSlowBelowWhatBothEndsCanDo(String rate, boolean slow) {
    small.left.port(3).supports("800 Gb/sec (4X XDR)");
    small.far.port(1).supports("800 Gb/sec (4X XDR)").runAt(rate);
    small.far.port(2).supports("100 Gb/sec (4X EDR)");

    FabricGraph graph = small.fabric.graph();
    FabricLink link = graph.linkAt(small.far.port(1).id()).get();
    assertThat(link.rate().get().toString()).isEqualTo(rate);
    assertThat(link.bestRate().get().toString()).isEqualTo("800 Gb/sec (4X XDR)");
    assertThat(graph.slowLinks()).isEqualTo(slow ? List.of(link) : List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "node07 mlx5_0, node07",
    "node07 HCA-1, node07",
    "gpu-1.example.org ibp24s0 rail 3, gpu-1.example.org",
    "storage1, storage1",
    "MT4123 ConnectX6   Mellanox Technologies,",
    "Mellanox Technologies Aggregation Node,",
    "QLogic Infiniband HCA,",
    "localhost mlx5_0,",
    "localhost.localdomain HCA-1,",
    "ALL mlx5_0,",
    "n[1-9] mlx5_0,",
    "'a,b mlx5_0',",
    "'',"
  })
  void aHostIsNamedOnlyByADescriptionThatNamesOne(String description, String host) {
    small.far.describe(description);

    FabricNode node = small.fabric.nodes(small.far.guid().toString()).value().get(0);
    assertThat(node.hostName().orElse(null)).isEqualTo(host);
  }

  @ParameterizedTest
  @EnumSource(names = {"GPU_NODE", "CONNECTX8", "B200_NODE"})
  void onlyPortsWithACableOutOfTheHostAreAskedThrough(HostPreset preset) {
    try (FakeHost fake = FakeHost.of(preset);
        Fabric fabric = Fabric.open(fake.host())) {
      var cables = fabric.localLinks();

      assertThat(cables.problems()).isEmpty();
      assertThat(cables.value().keySet())
          .containsExactlyElementsIn(
              fake.host().inventory().ports().stream()
                  .filter(port -> port.isActive() && port.role() == PortRole.PHYSICAL)
                  .filter(port -> port.linkLayer().equals(LinkLayer.INFINIBAND))
                  .map(RdmaPort::id)
                  .toList());
    }
  }

  @Test
  void swappedAndMissingRailsAreFound() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      FakeFabric net = FakeFabric.on(fake);
      assertThat(graphOf(fake).oddRails()).isEmpty();

      net.addAdapter("storage mlx5_0", 1).port(1).connect(net.node("leaf4").port(6));
      var first = net.node("node03 mlx5_1").port(1).pull();
      net.node("node03 mlx5_2").port(1).pull().connect(net.node("leaf2").port(3));
      first.connect(net.node("leaf3").port(3));
      assertThat(oddRails(fake))
          .containsExactly("node03 mlx5_1/1 leaf3, not leaf2", "node03 mlx5_2/1 leaf2, not leaf3");

      first.pull();
      assertThat(oddRails(fake)).contains("node03 mlx5_1/1 nowhere, not leaf2");
    }
  }

  @Test
  void aHostWithAnotherAdapterIsJudgedOnlyForAnExchangeOfCables() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      FakeFabric net = FakeFabric.on(fake);
      // The new adapter has taken the last rail's name.
      net.node("node03 mlx5_7").describe("node03 mlx5_8");
      net.addAdapter("node03 mlx5_7", 1).port(1).connect(net.node("leaf4").port(6));
      for (int rail = 0; rail < 4; rail++) {
        net.addAdapter("half mlx5_" + rail, 1)
            .port(1)
            .connect(net.node("leaf" + (rail + 1)).port(5));
      }
      assertThat(oddRails(fake)).isEmpty();

      var first = net.node("node03 mlx5_0").port(1).pull();
      net.node("node03 mlx5_1").port(1).pull().connect(net.node("leaf1").port(3));
      first.connect(net.node("leaf2").port(3));
      assertThat(oddRails(fake))
          .containsExactly("node03 mlx5_0/1 leaf2, not leaf1", "node03 mlx5_1/1 leaf1, not leaf2");
    }
  }

  @Test
  void aHostOfAFleetSharesItsNameWithNoNeighbour() {
    try (FakeHost fake = FakeFleet.of(5, HostPreset.GPU_NODE).build(3)) {
      assertThat(
              graphOf(fake).nodes().stream().flatMap(node -> node.hostName().stream()).distinct())
          .containsExactly("node01", "node02", "node03", "node04");
    }
  }

  @Test
  void aStrayRailIsFoundWhereHostsKeepAllRailsOnOneLeaf() {
    FakeFabric net = FakeFabric.fatTree(1);
    FakeNode[] leaves = {net.addSwitch("a", 16), net.addSwitch("b", 16)};
    for (int l = 0; l < 2; l++) {
      leaves[l].port(16).connect(net.node("spine1").port(10 + l));
      for (int i = 0; i < 6; i++) {
        net.addAdapter("h" + l + i / 2 + " mlx5_" + i % 2, 1)
            .port(1)
            .connect(leaves[l].port(i + 1));
      }
    }
    try (FakeHost fake = SmallFabric.joinedTo(net)) {
      assertThat(oddRails(fake)).isEmpty();
      net.addAdapter("odd mlx5_0", 1).port(1).connect(leaves[0].port(10));
      net.addAdapter("odd mlx5_1", 1).port(1).connect(leaves[1].port(10));
      assertThat(oddRails(fake)).containsExactly("odd mlx5_1/1 b, not a");
    }
  }

  private static List<String> oddRails(FakeHost fake) {
    return Lists.transform(
        graphOf(fake).oddRails(),
        odd ->
            odd.host()
                + " "
                + odd.rail()
                + " "
                + odd.link().map(link -> link.b().node().description()).orElse("nowhere")
                + ", not "
                + odd.usualSwitch().description());
  }

  @Test
  void tiersIgnoreSharpNodesAndEmptyLeaves() {
    FakeFabric net = FakeFabric.fatTree(1030);
    FakeNode empty = net.addSwitch("empty", 8);
    empty.port(1).connect(net.node("spine17").port(40));
    net.addAdapter("Mellanox Technologies Aggregation Node", 1)
        .port(1)
        .connect(net.node("spine17").port(41));
    try (FakeHost fake = SmallFabric.joinedTo(net)) {
      FabricGraph graph = graphOf(fake);
      var tiers = graph.tiersAbove("host1030");

      assertThat(Lists.transform(tiers, List::size)).containsExactly(1, 16, 16).inOrder();
      assertThat(Lists.transform(tiers, tier -> tier.get(0).description()))
          .containsExactly("leaf33", "spine17", "core1")
          .inOrder();
      assertThrows(IllegalArgumentException.class, () -> graph.tiersAbove("host1031"));
    }
  }

  @Test
  void aManagementHostDoesNotMakeASpineALeaf() {
    FakeFabric net = FakeFabric.fatTree(100);
    net.addAdapter("ufm01 mlx5_0", 1).port(1).connect(net.node("spine1").port(40));
    try (FakeHost plain = SmallFabric.joinedTo(FakeFabric.fatTree(100));
        FakeHost fake = SmallFabric.joinedTo(net)) {
      FabricGraph graph = graphOf(fake);

      assertThat(graph.tiersAbove("host70")).isEqualTo(graphOf(plain).tiersAbove("host70"));
      assertThat(graph.tiersAbove("ufm01").get(0).get(0).description()).isEqualTo("spine1");
      String file = graph.toSlurmTopology();
      assertThat(file)
          .containsMatch(
              "SwitchName=(\\S+) Nodes=ufm01\nSwitchName=spine1 Switches=leaf1,\\S+,\\1\n");
      assertThat(file).doesNotContain("fabric-1");
    }
  }

  @Test
  void slurmsFileIsNeverWrittenFromPartOfAFabric() {
    small.right.managerRunning(false);
    FabricGraph part = small.fabric.graph();

    assertThat(part.links()).hasSize(3);
    assertThat(assertThrows(RdmaException.class, () -> part.toSlurmTopology()))
        .hasMessageThat()
        .contains("mlx5_2/1");
  }
}
