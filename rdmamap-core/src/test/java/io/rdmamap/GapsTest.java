package io.rdmamap;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.PORT;

import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Total;
import io.rdmamap.counter.Totals;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is unsupported, lost or saturated is told apart from what is calm. */
class GapsTest {
  private static final String A = "/sys/class/infiniband/a";
  private static final String COUNTERS = A + "/ports/1/counters/";
  private static final HealthPolicy POLICY = HealthPolicy.standard();

  private final FakeHost fake =
      FakeHost.builder()
          .mlx5("a")
          .device(DeviceProfile.MLX5, "b", device -> device.sameAdapterAs("a"))
          .mlx5("c")
          .build();
  private final List<String> errorFiles =
      fake.host().counters().ports().get(0).group(PORT).counters().stream()
          .map(counter -> COUNTERS + counter.name())
          .filter(file -> !file.matches(".*_(data|packets)"))
          .toList();

  @AfterEach
  void close() {
    fake.assertNoOpenHandles();
    fake.close();
  }

  private void silence(List<String> files) {
    files.forEach(file -> fake.fail(file, Fault.INVALID_ARGUMENT));
  }

  private static Reading.Reason why(CounterSnapshot snapshot, String counter) {
    return snapshot.requirePort("a", 1).reading(PORT, counter).reason().orElse(null);
  }

  private HealthReport over(Runnable event) {
    Evidence before = fake.host().evidence(POLICY);
    event.run();
    return POLICY.judge(fake.advance(Duration.ofSeconds(1)).host().evidence(POLICY).since(before));
  }

  @Test
  void unsupportedCountersSkipTheirRules() {
    silence(errorFiles);
    HealthReport report = over(() -> {});
    assertThat(report.verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat(report.findingsOfRule("link-flap").get(0).severity()).isEqualTo(Severity.SKIPPED);
    assertThat(why(fake.host().counters(CounterSelection.named("symbol_error")), "symbol_error"))
        .isEqualTo(Reading.Reason.UNSUPPORTED);
  }

  @Test
  void unsupportedCountersAreTriedOnceAnHour() {
    silence(errorFiles);
    try (Sampler sampler = fake.host().sampler()) {
      CounterSnapshot first = sampler.sample();
      fake.log().clear();
      for (int i = 0; i < 20; i++) {
        fake.advance(Duration.ofMinutes(1));
        assertThat(sampler.sample()).isEqualTo(first);
      }
      assertThat(fake.log().under("a").under("symbol_error").touched()).isEmpty();
      errorFiles.forEach(fake::heal);
      fake.advance(Duration.ofHours(1));
      assertThat(why(sampler.sample(), "symbol_error")).isNull();
    }
  }

  @Test
  void trafficIsUnsupportedOnlyIfNothingAnswers() {
    silence(errorFiles);
    silence(List.of(COUNTERS + "port_rcv_data"));
    assertThat(why(fake.host().counters(), "port_rcv_data")).isEqualTo(Reading.Reason.READ_FAILED);
    silence(
        List.of(
            COUNTERS + "port_xmit_data",
            COUNTERS + "port_rcv_packets",
            COUNTERS + "port_xmit_packets"));
    assertThat(why(fake.host().counters(CounterSelection.traffic()), "port_rcv_data"))
        .isEqualTo(Reading.Reason.UNSUPPORTED);
  }

  @Test
  void someFailingFilesOrDeadFirmwareAreFailures() {
    silence(errorFiles.subList(1, errorFiles.size()));
    assertThat(why(fake.host().counters(CounterSelection.named("symbol_error")), "symbol_error"))
        .isEqualTo(Reading.Reason.READ_FAILED);
    silence(errorFiles);
    fake.fail(A + "/ports/1/state", Fault.IO_ERROR);
    assertThat(why(fake.host().counters(), "symbol_error")).isEqualTo(Reading.Reason.READ_FAILED);
  }

  @Test
  void countersThatStopAnsweringHaveFailed() {
    try (Sampler sampler = fake.host().sampler()) {
      sampler.sample();
      assertThat(over(() -> silence(errorFiles)).verdict()).isEqualTo(Verdict.UNKNOWN);
      assertThat(why(sampler.sample(), "symbol_error")).isEqualTo(Reading.Reason.READ_FAILED);
    }
  }

  private static <T> List<String> incomplete(List<Totals<T>> totals) {
    return totals.stream()
        .filter(each -> !each.traffic().rxBytes().isComplete())
        .map(Totals::name)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/ports", "/ports/1"})
  void unreadableDeviceLeavesAGap(String part) {
    CounterSnapshot before = fake.host().counters();
    fake.fail(A + part, Fault.PERMISSION_DENIED);
    CounterSnapshot during = fake.host().counters();
    assertThat(incomplete(during.totals(Scope.HOST))).containsExactly("host");
    assertThat(incomplete(during.totals(Scope.ADAPTER))).doesNotContain("c");
    assertThat(during.since(before).missingDevices()).containsExactly("a");
    assertThat(incomplete(during.since(during).totals(Scope.HOST))).containsExactly("host");
    CounterSnapshot after = fake.heal(A + part).host().counters();
    assertThat(after.since(during).isComplete()).isFalse();
    assertThat(after.since(before).isComplete()).isTrue();
  }

  @Test
  void unpluggedDeviceLeavesAGapInItsAdapterAndHost() {
    CounterSnapshot before = fake.host().counters();
    fake.device("a").unplug();
    fake.port("b", 1).receive(400);
    CounterDelta delta = fake.host().counters().since(before);
    Total<Change> received = delta.totals(Scope.HOST).get(0).traffic().rxBytes();
    assertThat(received.value().toString()).isEqualTo("+400");
    assertThat(received.missing()).containsExactly(new PortId("a", 1));
    assertThat(delta.isComplete()).isFalse();
    assertThat(incomplete(delta.totals(Scope.ADAPTER))).containsExactly("b");
    assertThat(incomplete(delta.totals(Scope.DEVICE))).isEmpty();
  }

  @Test
  void theHostHasOneTotalThoughItsOnlyDeviceHasGone() {
    CounterSelection onlyC = CounterSelection.all().on(DeviceFilter.only("c"));
    CounterSnapshot before = fake.host().counters(onlyC);
    fake.device("c").unplug();
    CounterSnapshot after = fake.host().counters(onlyC);
    for (Scope scope : List.of(Scope.HOST, Scope.ADAPTER)) {
      Total<Change> sum = getOnlyElement(after.since(before).totals(scope)).traffic().rxBytes();
      assertThat(sum.value().increase()).isEmpty();
      assertThat(sum.missingDevices()).containsExactly("c");
      assertThat(sum.missing()).containsExactly(new PortId("c", 1));
    }
    Total<Reading> sum = getOnlyElement(after.totals(Scope.HOST)).traffic().rxBytes();
    assertThat(sum.value().isAvailable()).isFalse();
    assertThat(sum.isComplete()).isFalse();
  }

  @Test
  void aSamplerThatFollowsTheStateSeesANewRateAtOnce() {
    try (Sampler sampler = fake.host().sampler(CounterSelection.traffic().withPortState())) {
      sampler.sample();
      fake.file(A + "/ports/1/rate", "100 Gb/sec (4X EDR)\n");
      assertThat(sampler.sample().requirePort("a", 1).capacity()).hasValue(100_000_000_000L);
    }
  }
}
