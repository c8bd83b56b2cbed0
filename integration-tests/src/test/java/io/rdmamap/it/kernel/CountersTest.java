package io.rdmamap.it.kernel;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.it.kernel.Live.HOST;
import static io.rdmamap.it.kernel.Live.RXE0;
import static io.rdmamap.it.kernel.Live.RXE1;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterChange;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.counter.Sampler;
import io.rdmamap.counter.Scope;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.support.ToolOutput;
import io.rdmamap.support.cli.Outcome;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CountersTest {
  private static final String ADDRESS = "192.0.2.1";

  @Test
  void equalRdmaStatistic(Guest guest) {
    ping(guest, 20);

    JsonNode expected = Guest.rdma("statistic show");
    CounterSnapshot snapshot = HOST.counters();

    assertThat(snapshot.problems()).isEmpty();
    ToolOutput.checkStatistics(snapshot, expected);
    long sent = Guest.rdma("statistic show link rxe0/1").at("/0/sent_pkts").asLong();
    assertThat(sent).isAtLeast(20);
    JsonNode port = Outcome.ofRdmamap("counters", "--json").json().at("/ports/0");
    assertThat(port.at("/traffic/txPackets").asLong()).isEqualTo(sent);
    assertThat(ToolOutput.counters(port.get("hwCounters"))).containsAtLeastEntriesIn(statistics());
  }

  @Test
  void cmCountsMoveWithRping(Guest guest) {
    guest.rpingServer(ADDRESS, 7174);
    CounterSnapshot before = HOST.counters();

    for (int i = 0; i < 3; i++) {
      Guest.rping(ADDRESS, 7174, 1);
    }
    awaitQuiet();

    CounterDelta delta = HOST.counters().since(before);
    Map<String, BigInteger> moved = moved(delta.port(RXE0).orElseThrow());
    for (String message : List.of("req", "rep", "rtu")) {
      assertThat(moved).containsEntry("cm_tx_msgs/" + message, BigInteger.valueOf(3));
      assertThat(moved).containsEntry("cm_rx_msgs/" + message, BigInteger.valueOf(3));
    }
    assertThat(moved(delta.port(RXE1).orElseThrow())).isEmpty();
    JsonNode cm = Outcome.ofRdmamap("counters", "--json").json().at("/ports/0/cm");
    assertThat(
            cm.propertyStream()
                .flatMap(
                    group ->
                        group
                            .getValue()
                            .propertyStream()
                            .map(e -> group.getKey() + "/" + e.getKey() + ":" + e.getValue()))
                .toList())
        .containsExactlyElementsIn(
            ROOT.sh("cd /sys/class/infiniband/rxe0/ports/1; grep . cm_*/*").lines().toList());
  }

  @Test
  void ratesUnderTrafficAreTheKernelsIncreasesOverTheTimeTaken(Guest guest) {
    try (Sampler sampler = HOST.sampler()) {
      sampler.sample();
      Map<String, BigInteger> earlier = statistics();
      long outerStart = System.nanoTime();
      CounterSnapshot before = sampler.sample();
      long innerStart = System.nanoTime();
      ping(guest, 100);
      long innerEnd = System.nanoTime();
      CounterDelta delta = sampler.sample().since(before);
      long outerEnd = System.nanoTime();
      Map<String, BigInteger> later = statistics();

      PortDelta port = delta.port(RXE0).orElseThrow();
      later.forEach(
          (name, value) ->
              assertWithMessage(name)
                  .that(port.change(CounterGroup.HARDWARE, name).increase().orElseThrow())
                  .isEqualTo(value.subtract(earlier.get(name))));
      double sent = later.get("sent_pkts").subtract(earlier.get("sent_pkts")).doubleValue();
      assertThat(sent).isAtLeast(100);
      assertThat(port.traffic().txPackets().perSecond().orElseThrow())
          .isIn(
              Range.closed(
                  sent * 1e9 / (outerEnd - outerStart), sent * 1e9 / (innerEnd - innerStart)));
      // rxe counts no bytes on these kernels, and that is not a rate of 0.
      assertThat(port.traffic().txBytes().kind()).isEqualTo(Change.Kind.UNAVAILABLE);
      assertThat(port.txUtilization()).isEmpty();
      assertThat(getOnlyElement(delta.totals(Scope.HOST)).traffic().txPackets().value().increase())
          .isEqualTo(port.traffic().txPackets().increase());
    }
  }

  @Test
  void watchShowsTheBusyPort(Guest guest) {
    guest.rpingServer(ADDRESS, 7174);
    guest.rpingClient(ADDRESS, 7174);

    List<JsonNode> lines =
        Outcome.ofRdmamap("watch", "--json", "--interval", "1s", "--count", "2")
            .text()
            .lines()
            .map(Outcome::parse)
            .toList();

    assertThat(lines).hasSize(2);
    for (JsonNode line : lines) {
      assertThat(line.at("/ports/0/traffic/txPackets/perSecond").asDouble()).isGreaterThan(0);
      assertThat(line.at("/ports/1/traffic/txPackets/perSecond").asDouble(-1)).isEqualTo(0.0);
    }
  }

  @Test
  void samplerFollowsARenameAndRestartsAfterAReplug(Guest guest) {
    ping(guest, 5);
    try (Sampler sampler = HOST.sampler()) {
      CounterSnapshot first = sampler.sample();
      String swap =
          "rdma dev set rxe0 name x; rdma dev set rxe1 name rxe0; rdma dev set x name rxe1";
      ROOT.sh(swap);
      CounterSnapshot swapped = sampler.sample();
      ROOT.sh(swap + "; rdma link del rxe1; rdma link add rxe1 type rxe netdev veth1");
      CounterSnapshot replugged = sampler.sample();

      assertThat(swapped.port(RXE1).orElseThrow().counters())
          .isEqualTo(first.port(RXE0).orElseThrow().counters());
      for (PortDelta port : swapped.since(first).ports()) {
        assertThat(port.traffic().txPackets().increase()).hasValue(BigInteger.ZERO);
      }
      CounterDelta delta = replugged.since(first);
      assertThat(delta.port(RXE0).orElseThrow().traffic().txPackets().increase())
          .hasValue(BigInteger.ZERO);
      assertThat(delta.port(RXE1).orElseThrow().traffic().txPackets().kind())
          .isEqualTo(Change.Kind.RESET);
    }
  }

  @Test
  void samplerSurvivesAnInterruptedThread(Guest guest) {
    try (Sampler sampler = HOST.sampler()) {
      sampler.sample();
      Thread.currentThread().interrupt();
      CounterSnapshot interrupted = sampler.sample();
      assertThat(Thread.interrupted()).isTrue();
      assertThat(interrupted.problems()).isEmpty();

      ping(guest, 5);
      ToolOutput.checkStatistics(sampler.sample(), Guest.rdma("statistic show"));
    }
  }

  /** Sends traffic through rxe0, and waits until its counters stand still again. */
  static void ping(Guest guest, int count) {
    guest.rpingServer(ADDRESS, 7174);
    Guest.rping(ADDRESS, 7174, count);
    awaitQuiet();
  }

  private static void awaitQuiet() {
    await(
        "the connection to close",
        () ->
            !Guest.rdma("resource show cm_id").findValuesAsText("state").contains("CONNECT")
                && statistics().equals(statistics()));
  }

  private static Map<String, BigInteger> statistics() {
    return ToolOutput.counters(Guest.rdma("statistic show link rxe0/1").get(0));
  }

  private static Map<String, BigInteger> moved(PortDelta port) {
    return port.changes().stream()
        .filter(counter -> counter.change().hasRisen())
        .collect(
            Collectors.toMap(
                counter -> counter.info().group().folder() + "/" + counter.info().name(),
                (CounterChange counter) -> counter.change().increase().orElseThrow()));
  }
}
