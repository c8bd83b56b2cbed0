package io.rdmamap.fabric;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Lists;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Problem;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.support.fabric.Tap;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.fabric.FakeFabric;
import io.rdmamap.testkit.fabric.FakeNode;
import io.rdmamap.testkit.fabric.FakeNode.Counters;
import io.rdmamap.testkit.fabric.FakeNodePort;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class SweepTest {
  @AutoClose private final SmallFabric small = new SmallFabric();
  private Sweep sweep = small.fabric.sweep();

  private List<String> next() {
    sweep = small.fabric.sweep(sweep);
    return Lists.transform(sweep.moved(), SweepTest::describe);
  }

  private static String describe(PortErrors port) {
    return port.end().node().description()
        + "/"
        + port.end().port()
        + " "
        + port.moved()
        + port.peer().map(peer -> " to " + peer.node().description()).orElse("");
  }

  @Test
  void onlyWhatMovedIsReportedWithBothEnds() {
    small.left.port(3).setCounter("symbol_error", 5);
    small.far.port(2).setCounter("port_rcv_errors", 2).setCounter("port_xmit_wait", 9);
    small.fake.advance(Duration.ofSeconds(10));

    assertThat(next())
        .containsExactly(
            "left/3 {symbol_error=+5} to far mlx5_0", "far mlx5_0/2 {port_rcv_errors=+2} to right");
    assertThat(sweep.moved().get(0).moved().get("symbol_error").perSecond()).hasValue(0.5);
    assertThat(next()).isEmpty();
    assertThat(sweep.errors()).hasSize(2);

    small.left.port(3).setCounter("symbol_error", 0);
    assertThat(next()).containsExactly("left/3 {symbol_error=RESET} to far mlx5_0");
    assertThat(sweep.errors()).hasSize(1);
  }

  @Test
  void aResetThatAnotherPortMakesUpForShowsAtOnce() {
    small.left.port(3).setCounter("symbol_error", 5);
    next();
    small.left.port(3).setCounter("symbol_error", 0);
    small.left.port(6).setCounter("symbol_error", 5);

    assertThat(next())
        .containsExactly("left/3 {symbol_error=RESET} to far mlx5_0", "left/6 {symbol_error=+5}");
    assertThat(Lists.transform(sweep.errors(), port -> port.end().port())).containsExactly(6);
  }

  @ParameterizedTest
  @CsvSource({"10, 4", "30, 2", "60, 1"})
  void onASwitchFullOfErrorsItShowsWithinFourSweepsOrAMinute(int seconds, int sweeps) {
    FakeNode big = small.net.addSwitch("big", 64);
    big.port(64).connect(small.right.port(8));
    for (int port = 1; port <= 61; port++) {
      big.port(port).setCounter("symbol_error", 6);
    }
    next();
    for (int port = 1; port <= 61; port++) {
      big.port(port).setCounter("symbol_error", 0);
      big.port(port == 1 ? 62 : port - 1).setCounter("symbol_error", 6);
      for (int n = 1; ; n++) {
        small.fake.advance(Duration.ofSeconds(seconds));
        if (!next().isEmpty()) {
          break;
        }
        assertThat(n).isLessThan(sweeps);
      }
      assertThat(sweep.moved()).hasSize(2);
    }
  }

  @Test
  void aSwitchFullOfErrorsIsAskedForAQuarterOfThem() {
    FakeNode big = small.net.addSwitch("big", 64);
    big.port(64).connect(small.right.port(8));
    next();
    long quiet = requestsOfNext();
    for (int port = 1; port <= 64; port++) {
      big.port(port).setCounter("symbol_error", 6);
    }
    next();

    assertThat(requestsOfNext()).isEqualTo(quiet + 16);
  }

  private long requestsOfNext() {
    long before = small.net.requestCount();
    next();
    return small.net.requestCount() - before;
  }

  @Test
  void aResetBetweenTheSumAndThePortsHidesNothingLater() {
    Tap tap = new Tap();
    small.left.port(3).setCounter("symbol_error", 5);
    tap.meddle =
        real -> {
          if (real.mad().get(1) == 4 && real.mad().get(65) == -1 && real.mad().getChar(68) == 5) {
            small.left.port(3).setCounter("symbol_error", 0);
          }
          return List.of(real);
        };
    try (Fabric fabric = Fabric.open(SmallFabric.through(small.fake.host(), tap::on))) {
      sweep = fabric.sweep();
    }
    assertThat(sweep.errors()).isEmpty();
    small.left.port(6).setCounter("symbol_error", 5);

    assertThat(next()).containsExactly("left/6 {symbol_error=+5}");
  }

  @Test
  void aFullSumHidesNoPort() {
    small.left.port(4).setCounter("link_downed", 255);
    next();
    small.left.port(5).setCounter("link_downed", 1);

    assertThat(next()).containsExactly("left/5 {link_downed=+1}");
  }

  @Test
  void anAdapterIsWidenedOnceItsCounterIsFull() {
    small.far.counters(Counters.EXTENDED_ERRORS).port(1).setCounter("link_downed", 200);
    next();
    small.far.port(1).advanceCounter("link_downed", 200);

    assertThat(next()).containsExactly("far mlx5_0/1 {link_downed=+200} to left");
  }

  @Test
  void aPulledCableIsNoticedAndBothEndsCountIt() {
    small.far.port(1).pull();
    assertThat(next()).containsExactly("left/3 {link_downed=+1} to far mlx5_0");
    assertThat(sweep.removedLinks()).hasSize(1);
    assertThat(sweep.removedNodes()).isEmpty();

    small.far.port(1).connect(small.left.port(6));
    assertThat(next()).containsExactly("far mlx5_0/1 {link_downed=+1} to left");
    assertThat(sweep.addedLinks().get(0).b().id()).isEqualTo(small.left.port(6).id());
  }

  @Test
  void anAdapterThatTookAnothersLidKeepsItsOwnNumbers() {
    Guid old = small.far.guid();
    small.far.replaceWith(new Guid(0x99)).port(1).setCounter("symbol_error", 40);

    assertThat(next()).isEmpty();
    assertThat(sweep.errors().get(0).end().node().nodeGuid()).isEqualTo(new Guid(0x99));
    assertThat(Lists.transform(sweep.removedNodes(), FabricNode::nodeGuid)).containsExactly(old);
    assertThat(sweep.addedNodes()).hasSize(1);
  }

  @Test
  void theOtherEndGoesByItsPresentName() {
    small.far.describe("renamed mlx5_0");
    small.left.port(3).setCounter("symbol_error", 5);
    assertThat(next()).containsExactly("left/3 {symbol_error=+5} to renamed mlx5_0");
  }

  @Test
  void errorsCountedInAMissedSweepAreNotLost() {
    small.left.silent(true).port(3).setCounter("symbol_error", 5);
    assertThat(next()).isEmpty();
    assertThat(Lists.transform(sweep.problems(), Problem::path))
        .containsExactly(small.left.guid().toString());

    small.left.silent(false);
    assertThat(next()).containsExactly("left/3 {symbol_error=+5} to far mlx5_0");
  }

  @Test
  void aLostSubnetIsAProblemAndNoChange() {
    small.right.port(3).setCounter("symbol_error", 5);
    small.right.managerRunning(false);
    small.fake.port("mlx5_0", 1).linkDown();
    small.fake.port("mlx5_1", 1).linkDown();
    assertThat(next()).isEmpty();
    assertThat(sweep.removedNodes()).isEmpty();
    assertThat(Lists.transform(sweep.problems(), Problem::path))
        .containsExactly("mlx5_0/1", "mlx5_2/1");

    small.right.managerRunning(true);
    small.fake.port("mlx5_1", 1).linkUp();
    assertThat(next()).contains("right/3 {symbol_error=+5} to far mlx5_0");
    assertThat(sweep.problems()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void theShortCutsGiveWhatAskingEveryPortDoes(Counters kind) {
    small.left.counters(kind);
    small.far.counters(kind);
    sweep = small.fabric.sweep();
    List<String> names = Lists.transform(sweep.counters().ports().get(0).counters(), Counter::name);
    Random random = new Random(15);
    for (int round = 0; round < 60; round++) {
      FakeNode node = random.nextInt(3) == 0 ? small.far : small.left;
      FakeNodePort port = node.port(1 + random.nextInt(node.equals(small.far) ? 2 : 8));
      port.setCounter(
          names.get(random.nextInt(names.size())), random.nextInt(4) * (1L << random.nextInt(18)));
      next();

      assertThat(errors(sweep.counters(), names)).isEqualTo(errors(small.fabric.counters(), names));
    }
  }

  private static Map<String, String> errors(CounterSnapshot snapshot, List<String> names) {
    Map<String, String> values = new TreeMap<>();
    snapshot
        .ports()
        .forEach(
            port ->
                names.forEach(
                    name ->
                        values.put(
                            port.id() + " " + name,
                            port.reading(CounterGroup.PORT, name).toString())));
    return values;
  }

  @Test
  void aThousandHostsTakeAboutOneRequestEach() {
    FakeFabric net = FakeFabric.fatTree(1000);
    net.node("leaf7").port(2).setCounter("symbol_error", 1);
    try (FakeHost fake = SmallFabric.joinedTo(net);
        Fabric fabric = Fabric.open(fake.host())) {
      Sweep first = fabric.sweep();
      // The manager, two tables, each node, each switch's capabilities, and one switch's ports.
      assertThat(net.requestCount()).isEqualTo(1 + 2 + 1049 + 48 + 65);

      long before = net.requestCount();
      assertThat(fabric.sweep(first).errors()).hasSize(1);
      assertThat(net.requestCount() - before).isEqualTo(1 + 1 + 1049 + 1);
    }
  }
}
