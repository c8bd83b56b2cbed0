package io.rdmamap.watch;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.health.Verdict.DEGRADED;
import static io.rdmamap.health.Verdict.FAILED;
import static io.rdmamap.health.Verdict.HEALTHY;
import static io.rdmamap.health.Verdict.UNKNOWN;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.health.Verdict;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HealthMonitorTest {
  private static final HealthPolicy TWO_RAILS = HealthPolicy.builder().expectActivePorts(2).build();

  private final FakeHost fake = FakeHost.builder().mlx5("mlx5_0").mlx5("mlx5_1").build();
  private final FakePort port = fake.port("mlx5_1", 1);
  private final List<Verdict> heard = new ArrayList<>();

  @AfterEach
  void close() {
    fake.close();
  }

  private HealthMonitor.Builder monitor() {
    return HealthMonitor.builder(fake.host()).policy(HealthPolicy.standard());
  }

  private HealthMonitor start(HealthMonitor.Builder builder) {
    HealthMonitor monitor = builder.start(fake.scheduler(), status -> heard.add(status.verdict()));
    fake.advance(Duration.ZERO);
    return monitor;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 10, 19})
  void aLinkThatFlapsEvery20SecondsIsOneChange(int secondsDown) {
    HealthMonitor monitor = start(monitor().remember(ofMinutes(3)));
    for (int flap = 0; flap < 10; flap++) {
      port.linkDown();
      fake.advance(ofSeconds(secondsDown));
      port.linkUp();
      fake.advance(ofSeconds(20 - secondsDown));
    }
    assertThat(heard).containsExactly(HEALTHY, FAILED).inOrder();
    assertThat(monitor.report().verdict("mlx5_1")).isEqualTo(FAILED);
    assertThat(monitor.report().verdict("mlx5_0")).isEqualTo(HEALTHY);

    fake.advance(ofSeconds(70));
    assertThat(heard).containsExactly(HEALTHY, FAILED, DEGRADED).inOrder();
    assertThat(objections(monitor)).contains("link-history");
    fake.advance(ofMinutes(4));
    assertThat(heard).containsExactly(HEALTHY, FAILED, DEGRADED, HEALTHY).inOrder();
  }

  @Test
  void wakesOnTheWatcherAndRecoversOnlyAfterTheQuietTime() {
    HealthMonitor monitor = start(monitor().policy(TWO_RAILS).interval(ofHours(1)));
    port.linkDown();
    fake.advance(ofSeconds(1));
    assertThat(heard).containsExactly(HEALTHY, FAILED).inOrder();
    assertThat(monitor.rails().usable()).hasSize(1);

    // However long it was down, the quiet time starts when it is seen to be back.
    fake.advance(ofMinutes(2));
    port.linkUp();
    fake.advance(ofSeconds(59));
    assertThat(monitor.look().verdict()).isEqualTo(FAILED);
    assertThat(monitor.rails().usable()).hasSize(2);
    assertThat(monitor.report().findingsOfRule("expected-ports").get(0).message())
        .contains("from an earlier look");
    fake.advance(ofSeconds(2));
    assertThat(monitor.look().isReady()).isTrue();
  }

  @Test
  void addsUpErrorsThatNoSingleLookObjectsTo() {
    HealthMonitor monitor = start(monitor());
    port.counterRate("symbol_error", 1);
    fake.advance(ofSeconds(100));
    assertThat(heard).containsExactly(HEALTHY);
    fake.advance(ofSeconds(30));
    assertThat(objections(monitor)).containsExactly("symbol-errors");
  }

  @Test
  void goesOnFromAnotherMonitorsHistory() {
    HealthMonitor first = start(monitor());
    port.flap();
    fake.advance(ofMinutes(1));
    first.close();
    LinkHistory history = first.status().evidence().input(LinkHistory.class).orElseThrow();
    assertThat(start(monitor().history(history)).status().verdict()).isEqualTo(DEGRADED);
  }

  @Test
  void aHostThatIsStillBootingIsReadyAtItsFirstSoundLook() {
    port.linkDown();
    HealthMonitor monitor = start(monitor().policy(TWO_RAILS));
    assertThat(monitor.status().isReady()).isFalse();
    port.linkUp();
    fake.advance(ofSeconds(1));
    assertThat(heard).containsExactly(FAILED, HEALTHY).inOrder();
  }

  @Test
  void aFaultThatCameAfterTheStartIsHeldThoughTheHostWasNeverSound() {
    port.linkDown();
    HealthMonitor monitor = start(monitor().policy(TWO_RAILS));
    fake.advance(ofSeconds(20)).port("mlx5_0", 1).flap();
    fake.advance(ofSeconds(12));
    port.linkUp();
    fake.advance(ofSeconds(30));
    assertThat(objections(monitor)).contains("link-flap");
    assertThat(heard).containsExactly(FAILED);
  }

  @Test
  void aDeviceThatComesIsInDoubtOnlyIfItCannotBeRead() {
    fake.device("mlx5_0").unplug();
    fake.device("mlx5_1").unplug();
    HealthMonitor monitor =
        start(monitor().policy(HealthPolicy.builder().remove("adapter-missing").build()));
    fake.device("mlx5_0").replug();
    fake.advance(ofSeconds(1));
    assertThat(monitor.status().verdict()).isEqualTo(HEALTHY);

    fake.device("mlx5_1").replug();
    fake.file("/sys/class/infiniband/mlx5_1/ports/1/counters/symbol_error", "oops\n");
    assertThat(monitor.look().report().verdict("mlx5_1")).isEqualTo(UNKNOWN);
  }

  @Test
  void tellsOfDevicesAndRailsWhileTheVerdictStays() {
    List<String> updates = new ArrayList<>();
    start(monitor().onUpdate(status -> updates.add(status.rails().usable().toString())));
    port.flow(1_000_000, 1_000_000);
    fake.advance(ofSeconds(30));
    assertThat(updates).containsExactly("[mlx5_0/1, mlx5_1/1]");
    fake.device("mlx5_1").rename("ib1");
    fake.advance(ofSeconds(30));
    assertThat(Iterables.getLast(updates)).isEqualTo("[ib1/1, mlx5_0/1]");
    assertThat(heard).containsExactly(HEALTHY);
  }

  @Test
  void aHostThatCannotBeListedIsUnknownUntilItCanBe() {
    fake.fail("/sys/class/infiniband", Fault.PERMISSION_DENIED);
    HealthMonitor monitor = start(monitor());
    assertThat(monitor.report().reasons().get(0).message()).contains("permission denied");
    assertThat(monitor.status().seesHost()).isFalse();
    assertThat(monitor.rails().areInDoubt()).isTrue();
    fake.heal("/sys/class/infiniband").advance(ofSeconds(5));
    port.linkDown();
    fake.advance(ofSeconds(1));
    assertThat(heard).containsExactly(UNKNOWN, HEALTHY, FAILED).inOrder();
  }

  @Test
  void aListenerThatThrowsStopsNothing() throws InterruptedException {
    List<String> thrown = new ArrayList<>();
    Thread thread =
        new Thread(
            () -> {
              monitor()
                  .onUpdate(status -> heard.add(status.verdict()))
                  .start(
                      fake.scheduler(),
                      status -> {
                        throw new AssertionError(status.verdict());
                      });
              fake.advance(ofSeconds(1));
              port.linkDown();
              fake.advance(ofSeconds(1));
            });
    thread.setUncaughtExceptionHandler((unused, failure) -> thrown.add(failure.getMessage()));
    thread.start();
    thread.join();
    assertThat(thrown).containsExactly("HEALTHY", "FAILED");
    assertThat(heard).containsExactly(HEALTHY, FAILED).inOrder();
  }

  @Test
  void turnsUnknownWhenTheOnlyThreadIsStuck() throws InterruptedException {
    ScheduledExecutorService oneThread = Executors.newSingleThreadScheduledExecutor();
    BlockingQueue<Verdict> verdicts = new LinkedBlockingQueue<>();
    port.linkDown();
    try (HealthMonitor monitor = monitor().start(oneThread, now -> verdicts.add(now.verdict()))) {
      assertThat(verdicts.poll(1, MINUTES)).isEqualTo(DEGRADED);
      fake.device("mlx5_0").hang();
      while (fake.stuckReads().isEmpty()) {
        Thread.sleep(10);
      }
      fake.advance(ofSeconds(15));
      assertThat(objections(monitor)).containsExactly("no-look");
      assertThat(monitor.status().verdict()).isEqualTo(UNKNOWN);
      assertThat(monitor.rails().usable()).isEmpty();

      fake.device("mlx5_0").release();
      assertThat(monitor.look().isReady()).isFalse();
      fake.advance(ofSeconds(10));
      for (int i = 0; i < 7; i++) {
        monitor.look();
        fake.advance(ofSeconds(10));
      }
      assertThat(monitor.look().isReady()).isTrue();
    } finally {
      oneThread.shutdownNow();
    }
  }

  @Test
  void aFreeThreadTellsThatTheLooksHaveStopped() throws InterruptedException {
    HealthMonitor monitor = start(monitor());
    String counter = "/sys/class/infiniband/mlx5_0/ports/1/counters/symbol_error";
    fake.hang(counter);
    // This thread runs the scheduler's tasks until one of them sticks.
    Thread stuck = new Thread(() -> fake.advance(ofSeconds(5)));
    stuck.start();
    while (fake.stuckReads().isEmpty()) {
      Thread.sleep(10);
    }
    fake.advance(ofSeconds(10));
    assertThat(heard).containsExactly(HEALTHY, UNKNOWN).inOrder();
    monitor.close();
    fake.release(counter);
    stuck.join();
  }

  @Test
  void readsNothingOnceClosedAndThenTurnsUnknown() {
    HealthMonitor monitor = start(monitor());
    monitor.close();
    fake.log().clear();
    fake.advance(ofMinutes(1));
    assertThat(monitor.look().verdict()).isEqualTo(UNKNOWN);
    assertThat(fake.log().touched()).isEmpty();
    assertThat(heard).containsExactly(HEALTHY);
    fake.assertNoOpenHandles();
  }

  @Test
  void aLookReadsNoMoreThanDoctorDoes() {
    try (FakeHost node = FakeHost.of(HostPreset.GPU_NODE);
        HealthMonitor monitor = HealthMonitor.builder(node.host()).start(node.scheduler())) {
      node.advance(ofSeconds(10)).log().clear();
      HealthPolicy.installed().examine(node.host());
      List<String> doctors = node.log().reads();
      node.log().clear();
      assertThat(monitor.look().verdict()).isEqualTo(HEALTHY);
      assertThat(doctors).isNotEmpty();
      assertThat(node.log().reads()).containsExactlyElementsIn(doctors);
    }
  }

  @Test
  void refusesWhatCannotWork() {
    assertThrows(IllegalArgumentException.class, () -> monitor().interval(Duration.ZERO));
    assertThrows(IllegalArgumentException.class, () -> monitor().quietTime(ofSeconds(-1)));
    assertThrows(IllegalArgumentException.class, () -> start(monitor().staleAfter(ofSeconds(5))));
    fake.scheduler().shutdown();
    assertThrows(RejectedExecutionException.class, () -> start(monitor()));
  }

  private static List<String> objections(HealthMonitor monitor) {
    return monitor.report().reasons().stream().map(Finding::rule).toList();
  }
}
