package io.rdmamap.it;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.support.Await.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.counter.Scope;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Verdict;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A hung adapter costs its own values, one wait and one thread. */
@Tag("slow")
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeadlineTest {
  /** Long enough that a busy build machine does not make a sound device late. */
  private static final Duration LIMIT = Duration.ofSeconds(2);

  private static final PortId SICK = new PortId("a", 1);
  private static final PortId WELL = new PortId("b", 1);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private FakeHost fake = FakeHost.builder().mlx5("a").mlx5Roce("b", "eth0").build();

  @AfterEach
  void close() {
    fake.close();
    threads.shutdown();
  }

  private void use(FakeHost.Builder host) {
    fake.close();
    fake = host.build();
  }

  private RdmaHost timed(Duration limit, Executor executor) {
    return fake.host().toBuilder().deadline(Deadline.of(limit, executor)).build();
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      TimeUnit.MILLISECONDS.sleep(5);
    }
  }

  @ParameterizedTest
  @EnumSource(HostPreset.class)
  void hostThatAnswersReadsTheSame(HostPreset preset) {
    use(FakeHost.builder().preset(preset));
    for (var device : fake.devices().stream().limit(1).toList()) {
      fake.fail("/sys/class/infiniband/" + device + "/ports/1/rate", Fault.IO_ERROR);
    }
    RdmaHost host = timed(Duration.ofMinutes(1), threads);
    assertThat(host.inventory()).isEqualTo(fake.host().inventory());
    assertThat(host.counters()).isEqualTo(fake.host().counters());
    fake.assertNoOpenHandles();
  }

  @Test
  void hungDeviceIsTimedOutOnceAndComesBack() throws InterruptedException {
    HealthPolicy policy = HealthPolicy.installed();
    Evidence sound = fake.host().evidence(policy);
    RdmaHost host = timed(LIMIT, threads);
    fake.device("a").hang();

    Inventory inventory = host.inventory();
    Problem problem = getOnlyElement(inventory.problems());
    assertThat(problem.kind()).isEqualTo(Problem.Kind.TIMED_OUT);
    assertThat(problem.device()).hasValue("a");
    assertThat(inventory.port(SICK).orElseThrow().state()).isEqualTo(PortState.UNKNOWN);
    assertThat(inventory.device("b")).isEqualTo(sound.inventory().device("b"));
    assertThat(InventoryChange.between(sound.inventory(), inventory)).isEmpty();

    // Were each call to wait, these would outlast the test's own limit.
    for (int i = 0; i < 100; i++) {
      CounterSnapshot counters = host.counters();
      assertThat(counters.port(SICK).orElseThrow().traffic().rxBytes().reason())
          .hasValue(Reading.Reason.TIMED_OUT);
      assertThat(counters.port(WELL).orElseThrow().traffic().rxBytes().isAvailable()).isTrue();
    }
    assertThat(getOnlyElement(host.counters().totals(Scope.HOST)).traffic().rxBytes().isComplete())
        .isFalse();
    assertThat(getOnlyElement(host.partitionTable(SICK).problems()).isHang()).isTrue();

    Capture capture = Capture.builder(host).section(RdmaNetlink.captureSection()).take();
    assertThat(capture.deviceNames()).containsExactly("b");
    assertThat(capture.sectionNames()).contains("netlink");
    assertThat(getOnlyElement(capture.problems()).device()).hasValue("a");

    fake.advance(Duration.ofSeconds(10));
    Evidence hung = host.evidence(policy).since(sound);
    HealthReport report = policy.judge(hung);
    assertThat(report.verdict()).isEqualTo(Verdict.FAILED);
    assertThat(report.reasons().get(0).rule()).isEqualTo("device-hung");
    assertThat(report.findingsOfRule("device-lost")).isEmpty();
    assertThat(report.verdict("b")).isEqualTo(Verdict.HEALTHY);
    assertThat(fake.stuckReads()).hasSize(1);

    fake.device("a").release();
    await(() -> host.inventory().isComplete());
    assertThat(policy.examine(host).verdict()).isEqualTo(Verdict.HEALTHY);
    fake.advance(Duration.ofSeconds(10));
    Finding past = policy.judge(host.evidence(policy).since(hung)).reasons().get(0);
    assertThat(past.toString()).startsWith("DEGRADED device-hung a");
  }

  @Test
  void samplerGoesOnWithTheOthersAndClosesAtOnce() throws InterruptedException {
    Sampler sampler = timed(LIMIT, threads).sampler(CounterSelection.all(), 50);
    CounterSnapshot before = sampler.sample();
    assertThat(fake.openHandles()).hasSize(50);
    String file = "/sys/class/infiniband/a/ports/1/counters/symbol_error";
    fake.hang(file).advance(Duration.ofSeconds(1));
    fake.port("b", 1).advanceCounter("symbol_error", 3);
    var delta = sampler.sample().since(before);
    assertThat(delta.removedDevices()).isEmpty();
    assertThat(delta.port(WELL).orElseThrow().change(CounterGroup.PORT, "symbol_error").hasRisen())
        .isTrue();

    sampler.close();
    assertThat(fake.openHandles().stream().filter(path -> path.contains("/b/"))).isEmpty();
    assertThrows(IllegalStateException.class, sampler::sample);
    fake.release(file);
    await(() -> fake.openHandles().isEmpty());
  }

  @Test
  void closeWaitsForNoReadEvenWithoutADeadline() throws InterruptedException {
    Sampler sampler = fake.host().sampler();
    fake.device("b").hang();
    var sample = CompletableFuture.supplyAsync(sampler::sample, threads);
    await(() -> !fake.stuckReads().isEmpty());
    sampler.close();
    fake.device("b").release();
    assertThat(sample.join().problems()).isEmpty();
    fake.assertNoOpenHandles();
  }

  @Test
  void manyHungFunctionsDoNotStarveAnotherAdapter() {
    FakeHost.Builder builder = FakeHost.builder().mlx5Roce("a", "eth0").mlx5("z");
    for (int i = 0; i < 40; i++) {
      builder.device(DeviceProfile.MLX5_VF, "a" + i, vf -> vf.parent("a").gidSlots(4));
    }
    use(builder);
    fake.host().inventory();
    fake.devices().stream().filter(d -> !d.name().equals("z")).forEach(d -> d.hang());
    Inventory inventory = timed(LIMIT, threads).inventory();
    assertThat(inventory.lacks("z", Problem.Aspect.STATE)).isFalse();
    assertThat(fake.stuckReads()).hasSize(41);
  }

  @Test
  void containersCountersComeOverAnotherSocket() throws InterruptedException {
    use(FakeHost.builder().mlx5("a").mlx5Roce("b", "eth0").containerView());
    try (RdmaNetlink netlink = RdmaNetlink.open(fake.host())) {
      RdmaHost host =
          timed(LIMIT, threads).toBuilder().source(CounterSource.class, netlink).build();
      host.counters();
      fake.device("a").hang();
      fake.release("/sys/class/infiniband/a/ports/1");
      CounterSnapshot counters = host.counters();
      assertThat(getOnlyElement(counters.problems()).device()).hasValue("a");
      assertThat(counters.port(WELL).orElseThrow().counters()).isNotEmpty();
    }
    fake.device("a").release();
    await(() -> FakeConnections.on(fake).openSockets() == 0);
  }

  @Test
  void deviceThatGotNoThreadIsNotBlamed() {
    ExecutorService one = Executors.newSingleThreadExecutor();
    HealthPolicy policy = HealthPolicy.standard();
    fake.device("a").hang();
    Inventory starved = timed(LIMIT, one).inventory();
    one.shutdown();
    HealthReport report = policy.judge(Evidence.of(starved));
    assertWithMessage("%s", report).that(report.verdict("a")).isEqualTo(Verdict.FAILED);
    assertThat(report.verdict("b")).isEqualTo(Verdict.UNKNOWN);

    Executor full =
        task -> {
          throw new RejectedExecutionException();
        };
    assertThat(policy.examine(timed(Duration.ofDays(1), full)).verdict())
        .isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void anyReadCanBeBounded() {
    Deadline deadline = Deadline.of(Duration.ofMillis(50), threads);
    CompletableFuture<String> late = new CompletableFuture<>();
    Thread.currentThread().interrupt();
    assertThrows(RdmaException.class, deadline.start("late", late::join)::get);
    assertThat(Thread.interrupted()).isTrue();
    late.complete("at last");

    var failing =
        Deadline.of(Duration.ofMinutes(1), threads).start("sum", () -> Math.floorDiv(1, 0));
    assertThrows(ArithmeticException.class, failing::get);
    assertThrows(IllegalArgumentException.class, () -> Deadline.of(Duration.ZERO, threads));
  }
}
