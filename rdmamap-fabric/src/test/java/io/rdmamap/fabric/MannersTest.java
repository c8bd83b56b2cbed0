package io.rdmamap.fabric;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.fabric.SmallFabric.reading;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.MadTransport.Datagram;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.support.fabric.Tap;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.fabric.FakeFabric;
import io.rdmamap.testkit.fabric.FakeNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is put on the wire, and what is made of a wire that misbehaves. */
class MannersTest {
  private final FakeFabric net = FakeFabric.fatTree(40);
  @AutoClose private final FakeHost fake = SmallFabric.joinedTo(net);
  private final Tap tap = new Tap();
  private final RdmaHost host = SmallFabric.through(fake.host(), tap::on);
  @AutoClose private final Fabric fabric = Fabric.open(host);
  private final FakeNode leaf = net.node("leaf2");

  @Test
  void everyPacketIsAQuestionAndNothingMore() {
    leaf.port(3).setCounter("link_downed", 1000);
    net.node("host2 mlx5_0").port(1).setCounter("link_downed", 1000);
    fabric.graph();
    fabric.counters(FabricLink.endsOf(fabric.localLinks().value().values()));
    fabric.counters(leaf.guid());
    fabric.sweep(fabric.sweep());

    // A header with no status, modifier or key; then for an agent only PortSelect, and for the
    // administrator only a mask and a record.
    String id = "0{16}\\p{XDigit}{8}";
    String ofAgent = "01040101" + id + "00(01|12|1d)0{12}0{80}00\\p{XDigit}{2}0{380}";
    String ofTable = "01030212" + id + "00(11|12|20)0{12}0{48}0{13}\\p{XDigit}{67}0{336}";
    assertThat(tap.sent.size()).isGreaterThan(300);
    for (Tap.Sent sent : tap.sent) {
      assertThat(HexFormat.of().formatHex(sent.mad().array())).matches(ofAgent + "|" + ofTable);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 64})
  void requestsInFlightAreBounded(int most) {
    net.latency(Duration.ofMillis(5));
    try (Fabric limited = Fabric.builder(host).maxInFlight(most).open()) {
      limited.counters();
    }
    assertThat(net.mostInFlight()).isEqualTo(most);
  }

  @Test
  void oneSwitchGetsFourRequestsAtATime() {
    net.latency(Duration.ofMillis(5));
    fabric.counters(leaf.guid());
    assertThat(net.mostInFlight()).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {50, 2000})
  void noSecondHoldsMoreThanTheLimit(int most) {
    try (Fabric limited = Fabric.builder(host).maxPerSecond(most).open()) {
      limited.counters();
    }
    long shortest = Long.MAX_VALUE;
    for (int i = most; i < tap.sent.size(); i++) {
      shortest = Math.min(shortest, tap.sent.get(i).nanos() - tap.sent.get(i - most).nanos());
    }
    assertThat(shortest).isAtLeast(1_000_000_000L);
    assertThat(shortest).isLessThan(1_010_000_000L);
  }

  @Test
  void deadNodesCostOneTimeOutAndDelayNoOther() {
    net.latency(Duration.ofNanos(100_000));
    leaf.silent(true);
    net.node("spine3").silent(true);
    int dead = leaf.port(0).lid();
    int alsoDead = net.node("spine3").port(0).lid();

    CounterSnapshot snapshot = fabric.counters();

    assertThat(snapshot.problems().stream().map(Problem::kind))
        .containsExactly(Problem.Kind.TIMED_OUT, Problem.Kind.TIMED_OUT);
    assertThat(reading(snapshot, leaf.port(64), "symbol_error").isAvailable()).isFalse();
    assertThat(tap.sent.stream().filter(sent -> sent.lid() == dead).count()).isEqualTo(8);
    assertThat(net.elapsed()).isLessThan(Duration.ofMillis(2050));
    assertThat(
            tap.sent.stream()
                .filter(sent -> sent.lid() != dead && sent.lid() != alsoDead)
                .mapToLong(Tap.Sent::nanos)
                .max()
                .getAsLong())
        .isLessThan(Duration.ofMillis(30).toNanos());
  }

  @Test
  void aSwitchThatDiesHalfwayKeepsWhatItSaid() {
    tap.meddle =
        datagram -> {
          leaf.silent(tap.sent.size() > 20);
          return List.of(datagram);
        };

    CounterSnapshot snapshot = fabric.counters(leaf.guid());

    assertThat(reading(snapshot, leaf.port(1), "symbol_error")).isEqualTo(Reading.of(0));
    assertThat(reading(snapshot, leaf.port(64), "symbol_error").isAvailable()).isFalse();
    assertThat(net.elapsed()).isLessThan(Duration.ofMillis(2050));
  }

  @Test
  void aSlowAgentIsStillHeard() {
    net.latency(Duration.ofMillis(900));
    assertThat(fabric.counters(net.node("host2 mlx5_0").guid()).problems()).isEmpty();
  }

  @Test
  void thirtyPercentLossChangesNothing() {
    leaf.port(9).setCounter("symbol_error", 9);
    CounterSnapshot sound = fabric.counters(leaf.guid());
    leaf.port(0).lose(0.3);

    assertThat(fabric.counters(leaf.guid())).isEqualTo(sound);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"late", "twice", "short", "other sender", "other port", "other kind", "request"})
  void aStrayReplyIsNeverAnotherPortsNumbers(String kind) {
    for (int port = 1; port <= 64; port++) {
      leaf.port(port).setCounter("symbol_error", port).setCounter("port_rcv_data", 1000 + port);
    }
    CounterSnapshot sound = fabric.counters(leaf.guid());
    Random random = new Random(7);
    List<Datagram> held = new ArrayList<>();
    Function<Datagram, Datagram> forged =
        real -> Tap.changed(real, mad -> mad.putLong(68, -1).putLong(80, -1));
    tap.meddle =
        real -> {
          if (real.mad().get(1) != 4 || real.mad().getChar(16) == 1 || random.nextInt(5) != 0) {
            return List.of(real);
          }
          Datagram wrong = forged.apply(real);
          return switch (kind) {
            case "late" -> {
              List<Datagram> due = List.copyOf(held);
              held.clear();
              held.add(real);
              yield due;
            }
            case "twice" -> List.of(real, wrong);
            case "short" -> List.of(Tap.changed(wrong, mad -> mad.limit(random.nextInt(256))));
            case "other sender" ->
                List.of(new Datagram(real.channel(), 1, false, wrong.mad()), real);
            case "other port" -> List.of(Tap.changed(wrong, mad -> mad.put(65, (byte) 0)));
            case "other kind" -> List.of(Tap.changed(wrong, mad -> mad.put(17, (byte) 0x15)));
            default -> List.of(Tap.changed(wrong, mad -> mad.put(3, (byte) 1)));
          };
        };

    try (Fabric patient = Fabric.builder(host).timeout(Duration.ofSeconds(30)).open()) {
      assertThat(patient.counters(leaf.guid())).isEqualTo(sound);
    }
  }

  @Test
  void aReplyThroughAnotherSubnetIsIgnored() {
    tap.meddle =
        real ->
            List.of(
                new Datagram((lid, mad, wait) -> {}, real.lid(), false, real.mad().slice(0, 24)),
                real);

    assertThat(fabric.counters(leaf.guid()).problems()).isEmpty();
    assertThat(tap.sent.stream().map(sent -> sent.mad().getInt(12)).distinct().count())
        .isEqualTo(tap.sent.size());
    assertThat(tap.sent.stream().filter(sent -> sent.mad().get(1) == 4).count()).isEqualTo(131);
  }

  @Test
  void aTableThatIsCutShortIsRefused() {
    tap.meddle =
        real ->
            List.of(real.mad().limit() > 1000 ? Tap.changed(real, mad -> mad.limit(256)) : real);

    assertThat(assertThrows(RdmaException.class, fabric::nodes).kind())
        .isEqualTo(Problem.Kind.MALFORMED);
  }

  @Test
  void anInterruptEndsACallAndTheNextOneWorks() {
    Thread.currentThread().interrupt();
    assertThrows(RdmaException.class, fabric::nodes);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(fabric.nodes().value()).hasSize(59);
  }
}
