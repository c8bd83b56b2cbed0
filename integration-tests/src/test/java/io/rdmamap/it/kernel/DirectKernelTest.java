package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.HARDWARE;
import static io.rdmamap.counter.CounterGroup.PORT;
import static io.rdmamap.it.kernel.guest.Caller.NOBODY;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;

import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortState;
import io.rdmamap.fabric.DirectCounters;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.kernel.guest.SimHca;
import io.rdmamap.it.kernel.guest.SimHca.Command;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.support.cli.Outcome;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Direct reads against the real ib_umad, netlink and sysfs. */
class DirectKernelTest {
  private long now;
  private final List<String> fallbacks = new CopyOnWriteArrayList<>();
  private final RdmaHost sysfs =
      RdmaHost.builder()
          .ticker(
              new Ticker() {
                @Override
                public long read() {
                  return now;
                }
              })
          .build();
  @AutoClose private final CounterSource netlink = RdmaNetlink.open(sysfs).asFallback();
  private final RdmaHost direct =
      DirectCounters.on(
          sysfs.toBuilder().source(CounterSource.class, netlink).build(),
          (port, why) -> fallbacks.add(port + ": " + why));
  private final RdmaHost first = direct.narrow(DeviceFilter.onlyPorts(List.of(SimHca.PORT_1)));

  private static List<String> readings(PortCounters port) {
    return Lists.transform(port.counters(), each -> each.info() + " " + each.info().bits() + each);
  }

  private static List<Counter> counters(PortCounters port, CounterGroup group) {
    return port.group(group).counters().stream()
        .filter(counter -> !counter.name().equals("lifespan"))
        .toList();
  }

  private static List<String> sources(PortCounters port, CounterGroup group) {
    return counters(port, group).stream().map(Counter::source).distinct().toList();
  }

  private static PortCounters port(CounterSnapshot snapshot) {
    return snapshot.requirePort(SimHca.DEVICE, 1);
  }

  /**
   * The least of three, as a stalled emulator can make a datagram late, and so be sent again, or
   * the rate due.
   */
  private static List<Integer> steadyCalls(SimHca hca, Sampler sampler) {
    sampler.sample();
    return Stream.generate(
            () -> {
              hca.resetCounts();
              sampler.sample();
              return Arrays.stream(Command.values()).map(hca::count).toList();
            })
        .limit(3)
        .min(Comparator.comparing(counts -> counts.stream().mapToInt(count -> count).sum()))
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0x200", "0x400", "0"})
  void namesAndValuesEqualSysfs(String capabilities, Guest guest) {
    SimHca hca = guest.simhca("pma_caps=" + capabilities);
    PortCounters names = port(sysfs.counters());
    int value = 0;
    for (CounterGroup group : List.of(PORT, HARDWARE)) {
      for (Counter counter : counters(names, group)) {
        hca.set(1, counter.name(), 1 + value++ % 14);
        hca.set(2, counter.name(), (1L << 40) + value);
      }
    }

    CounterSnapshot ours = direct.counters();
    CounterSnapshot theirs = sysfs.counters();

    assertThat(fallbacks)
        .containsExactly("rxe0/1: it is not InfiniBand", "rxe1/1: it is not InfiniBand");
    assertThat(ours.problems()).isEmpty();
    assertThat(sources(ours.requirePort("rxe0", 1), HARDWARE)).containsExactly("sysfs");
    for (int number = 1; number <= 2; number++) {
      PortCounters port = ours.requirePort(SimHca.DEVICE, number);
      assertThat(sources(port, PORT)).containsExactly("umad");
      assertThat(sources(port, HARDWARE)).containsExactly("netlink");
      assertThat(readings(port)).isEqualTo(readings(theirs.requirePort(SimHca.DEVICE, number)));
    }
  }

  @Test
  void steadySampleMakesFourCallsOrTwo(Guest guest) {
    SimHca hca = guest.simhca();
    try (Sampler all = first.sampler(CounterSelection.all().withPortState());
        Sampler traffic = first.sampler(CounterSelection.traffic().withPortState())) {
      assertThat(steadyCalls(hca, all)).containsExactly(2, 1, 1, 0).inOrder();
      assertThat(steadyCalls(hca, traffic)).containsExactly(1, 0, 1, 0).inOrder();
    }
  }

  @Test
  void portThatGoesDownOrLosesItsLidFallsBackAndReturns(Guest guest) {
    SimHca hca = guest.simhca();
    hca.set(2, "symbol_error", 900);
    try (Sampler sampler = first.sampler(CounterSelection.all().withPortState())) {
      assertThat(sources(port(sampler.sample()), PORT)).containsExactly("umad");
      hca.set(1, "lid", 7);
      hca.set(2, "lid", 1);
      assertThat(port(sampler.sample()).reading(PORT, "symbol_error").toString()).isEqualTo("0");
      assertThat(fallbacks).containsExactly("simhca0/1: its LID has changed");
      CounterSnapshot up = sampler.sample();
      assertThat(sources(port(up), PORT)).containsExactly("umad");

      hca.set(1, "state", 1);
      hca.set(1, "link_downed", 5);
      CounterSnapshot down = sampler.sample();

      assertThat(down.problems()).isEmpty();
      assertThat(port(down).state()).isEqualTo(PortState.DOWN);
      assertThat(sources(port(down), PORT)).containsExactly("sysfs");
      assertThat(port(down).reading(PORT, "link_downed").toString()).isEqualTo("5");

      hca.set(1, "state", 4);
      now += Duration.ofSeconds(10).toNanos();
      assertThat(sources(port(sampler.sample()), PORT)).containsExactly("umad");
    }
  }

  @Test
  void hungFirmwareHoldsUpNeitherTheSampleNorTheClose(Guest guest) {
    SimHca hca = guest.simhca();
    first.counters();
    Deadline deadline = Deadline.of(Duration.ofSeconds(4), work -> new Thread(work).start());
    try (Sampler sampler = first.toBuilder().deadline(deadline).build().sampler()) {
      sampler.sample();
      hca.hang(Command.PMA);
      assertThat(sampler.sample().problems().get(0).isHang()).isTrue();
    }
    hca.release();
    String nodes = "ls -l /proc/" + ProcessHandle.current().pid() + "/fd | grep umad || true";
    await("the node to be closed", () -> ROOT.sh(nodes).isEmpty());
  }

  @Test
  void userWithoutPermissionGetsSysfsAndTheCause(Guest guest) {
    guest.simhca().set(1, "symbol_error", 7);

    Outcome outcome = NOBODY.rdmamap("counters", "--direct", "--device", "simhca0");

    assertThat(outcome.status()).isEqualTo(0);
    assertThat(outcome.out()).containsMatch("symbol_error +7");
    assertThat(outcome.out()).doesNotContain("from ");
    assertThat(outcome.err()).containsMatch("simhca0/1.* through sysfs: .*permission denied");
  }
}
