package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.HARDWARE;
import static io.rdmamap.counter.CounterGroup.PORT;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.testkit.FakeDevice;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
  private final FakeHost fake = FakeHost.builder().mlx5("mlx5_0").mlx5("mlx5_1").build();
  private final FakePort port = fake.port("mlx5_0", 1);

  @AfterEach
  void nothingLeaks() {
    fake.assertNoOpenHandles();
    fake.close();
  }

  private CounterSnapshot next(Sampler sampler) {
    fake.advance(Duration.ofSeconds(1));
    return sampler.sample();
  }

  private List<String> namesRead(String under) {
    return fake.log().under(under).reads().stream()
        .map(path -> path.substring(path.lastIndexOf('/') + 1))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Too many open files", "Zu viele offene Dateien"})
  void underADeadlineADeviceThatGotNoDescriptorIsReadAgain(String words, @TempDir Path folder)
      throws IOException {
    String counter = "/sys/class/infiniband/mlx5_0/ports/1/counters/symbol_error";
    String capture =
        "rdmamap-capture 1\n[files]\nunopenable %s \"%s\"\n[end]\n".formatted(counter, words);
    try (FakeHost starved = FakeHost.load(Files.writeString(folder.resolve("host"), capture))) {
      // The descriptors come back as soon as the reads that ran side by side have ended.
      Executor readers =
          reads -> {
            reads.run();
            starved.heal(counter).file(counter, "3\n");
          };
      Deadline deadline = Deadline.of(Duration.ofMinutes(5), readers);
      CounterSnapshot snapshot = starved.host().toBuilder().deadline(deadline).build().counters();

      assertThat(snapshot.problems()).isEmpty();
      assertThat(snapshot.requirePort("mlx5_0", 1).reading(CounterGroup.PORT, "symbol_error"))
          .isEqualTo(Reading.of(3));
    }
  }

  @Test
  void trafficCostsFourCountersAndTheRateAndLaterNoOpen() {
    try (Sampler sampler =
        fake.host().sampler(CounterSelection.traffic().on(DeviceFilter.only("mlx5_0")))) {
      List<String> each =
          List.of(
              "port_rcv_data", "port_rcv_packets", "port_xmit_data", "port_xmit_packets", "rate");
      sampler.sample();
      assertThat(namesRead("sys"))
          .containsExactlyElementsIn(
              Iterables.concat(each, List.of("node_guid", "sys_image_guid", "board_id")));
      assertThat(fake.log().under("mlx5_1").touched()).isEmpty();
      for (int i = 0; i < 20; i++) {
        fake.log().clear();
        next(sampler);
        assertThat(namesRead("sys")).containsExactlyElementsIn(each);
        assertThat(fake.log().opens()).isEmpty();
      }
    }
  }

  @Test
  void mlx5sCacheIsFilledFirst() {
    fake.host().counters();
    assertThat(namesRead("mlx5_0/ports/1/hw_counters").get(0)).isEqualTo("rx_write_requests");
    assertThat(namesRead("mlx5_0/ports/1/hw_counters")).containsNoDuplicates();

    fake.log().clear();
    CounterSnapshot two = fake.host().counters(CounterSelection.named("out_of_*"));
    assertThat(namesRead("mlx5_0/ports/1/hw_counters"))
        .containsExactly("rx_write_requests", "out_of_buffer", "out_of_sequence")
        .inOrder();
    assertThat(two.ports().get(0).counters()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7, 10_000})
  void budgetChangesOnlyTheCost(int budget) {
    try (Sampler sampler = fake.host().sampler(CounterSelection.all(), budget)) {
      sampler.sample();
      port.receive(4000);
      fake.log().clear();
      CounterSnapshot snapshot = sampler.sample();
      int files = fake.log().reads().size();
      assertThat(fake.openHandles()).hasSize(Math.min(budget, files));
      assertThat(fake.log().opens()).hasSize(Math.max(0, files - budget));
      assertThat(snapshot).isEqualTo(fake.host().counters());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10_000})
  void swappedNamesMakeNoSpike(int budget) {
    port.receive(1L << 40);
    try (Sampler sampler = fake.host().sampler(CounterSelection.all(), budget)) {
      CounterSnapshot before = sampler.sample();
      FakeDevice busy = port.device().rename("spare");
      fake.device("mlx5_1").rename("mlx5_0");
      busy.rename("mlx5_1").port(1).receive(400);
      CounterDelta delta = next(sampler).since(before);
      assertThat(delta.ports().stream().map(moved -> moved.traffic().rxBytes().toString()))
          .containsExactly("+0", "+400")
          .inOrder();
      assertThat(delta.removedDevices()).isEmpty();
    }
  }

  @Test
  void replugIsAResetEvenWhenTheCountHasOvertaken() {
    port.receive(400);
    try (Sampler sampler = fake.host().sampler()) {
      CounterSnapshot before = sampler.sample();
      port.device().unplug().replug().port(1).receive(1L << 40);
      CounterSnapshot after = next(sampler);
      assertThat(after.since(before).requirePort("mlx5_0", 1).traffic().rxBytes().kind())
          .isEqualTo(Change.Kind.RESET);
      assertThat(after.problems()).isEmpty();
    }
  }

  @Test
  void followsRemovalAndReturn() {
    try (Sampler sampler = fake.host().sampler()) {
      CounterSnapshot both = sampler.sample();
      int held = fake.openHandles().size();
      port.device().unplug();
      CounterSnapshot one = next(sampler);
      assertThat(one.since(both).removedDevices()).containsExactly("mlx5_0");
      assertThat(fake.openHandles()).hasSize(held / 2);
      port.device().replug();
      assertThat(next(sampler).since(one).requirePort("mlx5_0", 1).traffic().rxBytes().kind())
          .isEqualTo(Change.Kind.NO_BASELINE);
    }
  }

  @Test
  void removedDevicesFreeTheBudgetAtOnce() {
    try (Sampler sampler = fake.host().sampler(CounterSelection.traffic(), 5)) {
      sampler.sample();
      port.device().unplug();
      sampler.sample();
      sampler.sample();
      assertThat(fake.openHandles()).hasSize(5);
    }
  }

  @Test
  void findsAGroupThatAppearsLater() {
    String folder = "sys/class/infiniband/mlx5_0/ports/1/cm_tx_msgs";
    fake.remove(folder);
    try (Sampler sampler = fake.host().sampler()) {
      for (int i = 0; i < 40; i++) {
        sampler.sample();
      }
      fake.file(folder + "/req", "5\n").advance(Duration.ofSeconds(10));
      assertThat(sampler.sample().ports().get(0).reading(CounterGroup.CM_TX_MESSAGES, "req"))
          .isEqualTo(Reading.of(5));
    }
  }

  @Test
  void failedReadCostsOneValueForAsLongAsItLasts() {
    String file = "sys/class/infiniband/mlx5_0/ports/1/counters/VL15_dropped";
    try (Sampler sampler = fake.host().sampler()) {
      CounterSnapshot healthy = sampler.sample();
      fake.fail(file, Fault.INVALID_ARGUMENT);
      CounterSnapshot failing = sampler.sample();
      assertThat(
              failing.ports().get(0).counters().stream()
                  .filter(counter -> !counter.reading().isAvailable())
                  .map(Counter::name))
          .containsExactly("VL15_dropped");
      assertThat(failing.problems())
          .containsExactly(Problem.of("/" + file, "read failed: Invalid argument"));
      fake.heal(file);
      assertThat(sampler.sample()).isEqualTo(healthy);
    }
  }

  @Test
  void groupThatCouldNotBeListedRecovers() {
    String folder = "sys/class/infiniband/mlx5_0/ports/1/counters";
    CounterSnapshot healthy = fake.host().counters();
    fake.fail(folder, Fault.PERMISSION_DENIED);
    try (Sampler sampler = fake.host().sampler()) {
      assertThat(sampler.sample().ports().get(0).reading(PORT, "symbol_error").reason())
          .hasValue(Reading.Reason.READ_FAILED);
      assertThat(sampler.sample().problems()).hasSize(1);
      fake.heal(folder).advance(Duration.ofSeconds(10));
      assertThat(sampler.sample()).isEqualTo(healthy);
    }
  }

  @Test
  void survivesAnInterruptAndKeepsIt() {
    try (Sampler sampler = fake.host().sampler()) {
      CounterSnapshot before = sampler.sample();
      Thread.currentThread().interrupt();
      CounterSnapshot during = sampler.sample();
      Inventory inventory = fake.host().inventory();
      assertThat(Thread.interrupted()).isTrue();
      assertThat(during).isEqualTo(before);
      assertThat(inventory).isEqualTo(fake.host().inventory());
      assertThat(sampler.sample()).isEqualTo(before);
    }
  }

  @Test
  void threadsShareASampler() {
    try (Sampler sampler = fake.host().sampler()) {
      assertThat(IntStream.range(0, 200).parallel().mapToObj(i -> sampler.sample()).distinct())
          .containsExactly(fake.host().counters());
    }
  }

  @Test
  void closedSamplerRefuses() {
    Sampler sampler = fake.host().sampler();
    sampler.close();
    sampler.close();
    assertThrows(IllegalStateException.class, sampler::sample);
  }

  @Test
  void sysfsWinsOverASourceAndAChangeOfSourceRestartsTheDelta() {
    String file = "sys/class/infiniband/mlx5_0/ports/1/hw_counters/out_of_buffer";
    port.setCounter("out_of_buffer", 3);
    try (Sampler sampler =
        with(() -> Map.of("out_of_buffer", Reading.of(9000), "cc_rx_ce_pkts", Reading.of(1)))
            .sampler()) {
      CounterSnapshot first = sampler.sample();
      assertThat(first.ports().get(0).reading(HARDWARE, "out_of_buffer")).isEqualTo(Reading.of(3));
      assertThat(
              first.ports().get(0).group(HARDWARE).counter("cc_rx_ce_pkts").orElseThrow().source())
          .isEqualTo("test");
      fake.fail(file, Fault.IO_ERROR);
      CounterSnapshot second = next(sampler);
      assertThat(second.ports().get(0).reading(HARDWARE, "out_of_buffer"))
          .isEqualTo(Reading.of(9000));
      assertThat(second.since(first).ports().get(0).change(HARDWARE, "out_of_buffer").kind())
          .isEqualTo(Change.Kind.NO_BASELINE);
      assertThat(
              next(sampler).since(second).ports().get(0).change(HARDWARE, "out_of_buffer").kind())
          .isEqualTo(Change.Kind.INCREASE);
    }
  }

  @Test
  void sourceThatThrowsCostsOnlyItsOwnCounters() {
    RdmaHost host =
        with(
            () -> {
              throw new IllegalStateException("no socket");
            });
    assertThat(host.counters().devices()).isEqualTo(fake.host().counters().devices());
    assertThat(host.counters().problems().get(0).message())
        .isEqualTo("test: read failed: no socket");
    assertThat(host.counters(CounterSelection.traffic()).problems()).isEmpty();
  }

  private RdmaHost with(Supplier<Map<String, Reading>> readings) {
    CounterSource source =
        new CounterSource() {
          @Override
          public String name() {
            return "test";
          }

          @Override
          public CounterSet hwCounters(RdmaDevice device, int number) {
            return CounterSet.of(HARDWARE, readings.get(), name());
          }
        };
    return fake.host().toBuilder().source(CounterSource.class, source).build();
  }
}
