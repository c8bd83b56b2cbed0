package io.rdmamap.fabric;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.Route;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.support.fabric.Tap;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.fabric.FakeFabric;
import io.rdmamap.testkit.fabric.FakeNode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Fabrics that are shared among tenants, and administrators that want a key. */
class PartitionsTest {
  @AutoClose private final SmallFabric small = new SmallFabric();
  private final Tap tap = new Tap();
  private final RdmaHost host = SmallFabric.through(small.fake.host(), tap::on);
  @AutoClose private final Fabric fabric = Fabric.open(host);

  private FakeNode tenant(String name, int switchPort, int... keys) {
    FakeNode node = small.net.addAdapter(name + " mlx5_0", 1);
    node.port(1).connect(small.right.port(switchPort)).partitionKeys(keys);
    return node;
  }

  private static List<String> names(List<FabricNode> nodes) {
    return Lists.transform(nodes, FabricNode::description);
  }

  private static void assertPartial(List<Problem> problems) {
    assertThat(problems).hasSize(1);
    assertThat(problems.get(0).toString()).startsWith("mlx5_2/1: the view may be partial");
  }

  @Test
  void aTenantIsToldThatNodesMayBeHidden() {
    small.third.partitionKeys(0x7fff, 0x8001);
    FakeNode stranger = tenant("stranger", 4, 0x7fff, 0x8002);

    Answer<ImmutableList<FabricNode>> found = fabric.nodes();
    assertThat(names(found.value())).doesNotContain("stranger mlx5_0");
    assertPartial(found.problems());
    assertPartial(fabric.counters().problems());
    Sweep later = fabric.sweep(fabric.sweep());
    assertPartial(later.problems());
    for (FabricGraph graph : List.of(fabric.graph(), later.graph())) {
      assertPartial(graph.problems());
      assertThrows(RdmaException.class, () -> graph.toSlurmTopology());
    }
    assertThat(assertThrows(RdmaException.class, () -> fabric.counters(stranger.guid())))
        .hasMessageThat()
        .contains("other partitions' nodes are hidden");
  }

  @Test
  void whatATenantFindsWholeHasNoProblem() {
    small.third.partitionKeys(0x7fff, 0x8001);

    assertThat(fabric.localLinks().problems()).isEmpty();
    assertThat(fabric.counters(small.far.guid()).problems()).isEmpty();

    small.far.port(2).partitionKeys(0x7fff);
    assertPartial(fabric.nodes(small.far.guid().toString()).problems());
  }

  @Test
  void theDefaultKeyIsFoundInAnySlotAndTheManagersLevelIsUsed() {
    small.third.partitionKeys(0x8001, 0x7fff, 0, 0xffff);
    small.fake.file("/sys/class/infiniband/mlx5_2/ports/1/sm_sl", "5\n");
    int lid = tenant("limited", 4, 0x7fff, 0x8002).port(1).lid();

    assertThat(fabric.sweep().problems()).isEmpty();
    assertThat(Lists.transform(tap.sent, Tap.Sent::route))
        .containsAtLeast(new Route(1, 0, 0), new Route(1, 3, 5), new Route(lid, 3, 5));
  }

  @Test
  void eachNeighbourIsAskedInThePartitionThatItShares() {
    small.third.partitionKeys(0x8001, 0x7fff, 0x0002);
    tenant("one", 4, 0x7fff, 0x0001).port(1).setCounter("symbol_error", 1);
    FakeNode two = tenant("two", 5, 0x7fff, 0x8002);
    two.port(1).setCounter("symbol_error", 2);

    assertThat(SmallFabric.reading(fabric.counters(two.guid()), two.port(1), "symbol_error"))
        .isEqualTo(Reading.of(2));
    Sweep first = fabric.sweep();
    assertThat(first.errors()).hasSize(2);
    assertThat(small.net.elapsed()).isLessThan(Duration.ofMillis(10)); // No packet was dropped.

    tap.sent.clear();
    assertPartial(fabric.sweep(first).problems());
    // Three local ports find their manager; then a table of links a subnet, and each LID.
    assertThat(tap.sent).hasSize(3 + 2 + 9);
  }

  @Test
  void aFullMemberAmongTheLocalPortsIsPreferred() {
    small.first.partitionKeys(0x7fff, 0x8001);
    small.far.port(1).partitionKeys(0x7fff, 0x8002);

    assertThat(fabric.graph().problems()).isEmpty();
    assertThat(fabric.graph().links()).hasSize(5);
  }

  @Test
  void aTableThatCannotBeReadIsNoProofOfAWholeView() {
    small.fake.remove("/sys/class/infiniband/mlx5_2/ports/1/pkeys");

    assertPartial(fabric.graph().problems());
    assertThat(fabric.graph().links()).hasSize(5);
  }

  @Test
  void evenAFullMemberIsNotShownTheLinkOfAPortThatIsOnlyLimited() {
    tenant("limited", 4, 0x7fff);

    assertThat(fabric.graph().problems().toString()).contains("the view is partial");
    assertThat(fabric.sweep().problems().toString()).contains("the view is partial");
  }

  @Test
  void aHiddenLinkIsNoticedThoughAnotherWayJoinsItsEnds() {
    FakeNode one = small.net.addSwitch("one", 2);
    FakeNode two = small.net.addSwitch("two", 2);
    one.port(1).connect(small.right.port(4)).partitionKeys(0x7fff);
    two.port(1).connect(small.right.port(5)).partitionKeys(0x7fff);
    assertThat(fabric.graph().problems()).isEmpty();

    one.port(2).connect(two.port(2));
    assertThat(fabric.graph().problems().toString()).contains("the view is partial");
  }

  @Test
  void aHiddenRailIsNotCalledMissing() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      FakeFabric net = FakeFabric.on(fake);
      for (int rail = 0; rail < 8; rail++) {
        net.node("node01 mlx5_" + rail).port(1).partitionKeys(0x7fff, 0x8001);
      }
      net.node("node03 mlx5_1").port(1).partitionKeys(0x7fff);

      FabricGraph graph = SmallFabric.graphOf(fake);
      assertThat(graph.links()).hasSize(47);
      assertThat(graph.oddRails()).isEmpty();
    }
  }

  @Test
  void anAdministratorThatWantsAKeyIsToldFromOneThatHasStopped() {
    small.left.managerRunning(false);
    small.right.managerKey(0x1234);
    small.fake.port("mlx5_1", 1).linkDown();

    assertThat(assertThrows(RdmaException.class, fabric::nodes))
        .hasMessageThat()
        .containsMatch(
            "mlx5_0/1: .* did not answer; check .*; mlx5_2/1: .* is running, .* wants a key");
  }

  @Test
  void theKeyGoesOnlyToAdministrators() {
    small.right.managerKey(0x0102030405060708L);
    try (Fabric wrong = Fabric.builder(host).administratorKey(1).open()) {
      Problem problem = wrong.nodes().problems().get(0);
      assertThat(problem.kind()).isEqualTo(Problem.Kind.DENIED);
      assertThat(problem.message()).contains("ignores queries with this key");
    }
    tap.sent.clear();
    try (Fabric right = Fabric.builder(host).administratorKey(0x0102030405060708L).open()) {
      assertThat(right.sweep().problems()).isEmpty();
    }
    for (Tap.Sent sent : tap.sent) {
      assertThat(sent.mad().getLong(36))
          .isEqualTo(sent.mad().get(1) == 3 ? 0x0102030405060708L : 0);
    }
  }

  @Test
  void anAdministratorThatDropsOnlyTablesIsNotSaidToHaveStopped() {
    tap.meddle = real -> real.mad().getChar(16) == 0x20 ? List.of() : List.of(real);

    assertThat(assertThrows(RdmaException.class, fabric::graph))
        .hasMessageThat()
        .contains("is running, but answered only some queries");
  }
}
