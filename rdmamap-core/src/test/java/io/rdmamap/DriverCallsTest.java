package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortState;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.HostPreset;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the reads that would be calls into a real driver, and shows that none is missed. */
class DriverCallsTest {
  private static final String SLOW = "100 Gb/sec (4X EDR)";

  private final FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build();
  private final FakePort port = fake.port("mlx5_0", 1).flow(5_000_000_000L, 0);

  @AfterEach
  void close() {
    fake.close();
  }

  /** The kernel serves a whole folder of hardware counters from one call. */
  private int takeCalls() {
    List<String> reads = fake.log().under("ports/1").reads();
    fake.log().clear();
    String asksTheDriver =
        ".*/(counters/.*|state|phys_state|rate|lid|sm_lid|lid_mask_count|sm_sl|cap_mask)";
    return (int) reads.stream().filter(file -> file.matches(asksTheDriver)).count()
        + (reads.stream().anyMatch(file -> file.contains("/hw_counters/")) ? 1 : 0);
  }

  private CounterSnapshot after(int seconds, Sampler sampler) {
    fake.advance(Duration.ofSeconds(seconds));
    return sampler.sample();
  }

  @ParameterizedTest
  @CsvSource({"false, false, 23", "false, true, 24", "true, false, 5", "true, true, 6"})
  void steadySample(boolean trafficOnly, boolean states, int calls) {
    CounterSelection selection = trafficOnly ? CounterSelection.traffic() : CounterSelection.all();
    try (Sampler sampler = fake.host().sampler(states ? selection.withPortState() : selection)) {
      sampler.sample();
      takeCalls();
      for (int second = 1; second <= 20; second++) {
        after(1, sampler);
        assertThat(takeCalls()).isEqualTo(calls);
      }
    }
  }

  @Test
  void linkThatTrainsSlowerIsSeenAtOnce() {
    try (Sampler sampler = fake.host().sampler(CounterSelection.traffic().withPortState())) {
      sampler.sample();
      fake.advance(Duration.ofMillis(500));
      port.linkDown();
      PortCounters down = after(1, sampler).ports().get(0);
      assertThat(down.state()).isEqualTo(PortState.DOWN);
      assertThat(down.physicalState()).isEqualTo(PhysicalState.POLLING);
      port.rate(SLOW).linkUp();
      CounterSnapshot up = after(1, sampler);
      assertThat(up.ports().get(0).physicalState()).isEqualTo(PhysicalState.LINK_UP);
      assertThat(after(1, sampler).since(up).ports().get(0).rxUtilization()).hasValue(0.4);
    }
  }

  @ParameterizedTest
  @CsvSource({"link_downed, true, 1", "port_rcv_data, true, 3", "port_rcv_data, false, 1"})
  void trainingBetweenTwoSamplesIsSeen(String counter, boolean states, int seconds) {
    CounterSelection selection = CounterSelection.named(counter);
    try (Sampler sampler = fake.host().sampler(states ? selection.withPortState() : selection)) {
      sampler.sample();
      port.flap().rate(SLOW);
      assertThat(after(seconds, sampler).ports().get(0).rate().orElseThrow().toString())
          .isEqualTo(SLOW);
    }
  }

  @Test
  void doctorSearchesTheBusOnce() {
    try (FakeHost node = FakeHost.of(HostPreset.GPU_NODE)) {
      HealthPolicy.standard().gather(node.host());
      List<String> classes =
          node.log().under("class").opens().stream()
              .filter(file -> file.endsWith("/class"))
              .toList();
      assertThat(classes).isNotEmpty();
      assertThat(classes).containsNoDuplicates();
    }
  }

  @Test
  void readersUnderADeadlineShareTheNetdevsAddresses() {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (FakeHost node = FakeHost.of(HostPreset.GPU_NODE)) {
      Deadline deadline = Deadline.of(Duration.ofMinutes(5), threads);
      node.host().toBuilder().deadline(deadline).build().inventory();
      List<String> addresses =
          node.log().opens().stream().filter(file -> file.endsWith("/address")).toList();
      assertThat(addresses.size()).isAtLeast(8);
      assertThat(addresses).containsNoDuplicates();
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void listAndDoctor() {
    fake.host().inventory();
    assertThat(takeCalls()).isEqualTo(7);
    fake.host().evidence(HealthPolicy.standard());
    assertThat(takeCalls()).isEqualTo(22);
  }
}
