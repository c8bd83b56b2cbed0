package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Sets;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.ethtool.FakeLanes;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever fails or hangs costs only its own values. */
class FailureTest {
  private static final String FILE = "/sys/class/infiniband/d0/ports/1/counters/symbol_error";
  private static final String ERRORS = "rdma_counters_symbol_error_total{device=d0,port=1}";
  private static final String OTHER_DEVICE = "rdma_port_rx_bytes_total{device=d1,port=1}";
  private static final String LANE = "rdma_lane_rx_bytes_total{netdev=eth1,priority=3}";
  private static final Duration SHORT = Duration.ofMillis(200);

  @AutoClose
  private final FakeHost fake =
      FakeHost.builder().mlx5Roce("d0", "eth0").mlx5Roce("d1", "eth1").build();

  private final CompletableFuture<Void> release = new CompletableFuture<>();
  private final AtomicInteger hungCalls = new AtomicInteger();

  private void hang() {
    hungCalls.incrementAndGet();
    release.join();
  }

  @ParameterizedTest
  @ValueSource(strings = {"N/A (no PMA)\n", "", "-1\n", "18446744073709551616\n"})
  void badCounterIsNanAndThenAbsent(String content) {
    try (var rig = new Rig(fake)) {
      Map<String, Double> before = rig.scrape();
      fake.file(FILE, content).advance(Duration.ofSeconds(1));
      assertThat(rig.scrape().get(ERRORS)).isNaN();

      Map<String, Double> after = rig.refreshAndScrape();
      assertThat(Sets.symmetricDifference(before.keySet(), after.keySet())).containsExactly(ERRORS);
      assertThat(after).containsEntry("rdma_port_unavailable_counters{device=d0,port=1}", 1.0);
      assertThat(after)
          .containsEntry(
              "rdma_source_problems{source=sysfs}", content.startsWith("N/A") ? 0.0 : 1.0);

      fake.file(FILE, "5\n");
      assertThat(rig.refreshAndScrape()).containsEntry(ERRORS, 5.0);
    }
  }

  @Test
  void unreadableStateHasNoMeter() {
    fake.fail("/sys/class/infiniband/d0/ports/1/state", Fault.IO_ERROR);
    try (var rig = new Rig(fake)) {
      assertThat(rig.scrape()).doesNotContainKey("rdma_port_state{device=d0,port=1}");
      assertThat(rig.scrape()).containsKey(ERRORS);
      assertThat(rig.metrics.problems().toString()).contains("ports/1/state: ");
    }
  }

  @Test
  void deviceWithNoPmaKeepsItsHardwareCounters() {
    try (var old = FakeHost.builder().device(DeviceProfile.RXE_LEGACY, "rxe0").build();
        var rig = new Rig(old)) {
      assertThat(rig.scrape()).containsKey("rdma_hw_sent_pkts_total{device=rxe0,port=1}");
      assertThat(rig.registry.scrape()).doesNotContainMatch("rdma_counters_|rdma_port_rx_bytes");
    }
  }

  @Test
  void failedNetdevAndFailedDumpCostOnlyTheirOwn() {
    FakeLanes.on(fake).netdev("eth0").fail(Problem.Kind.TIMED_OUT);
    FakeConnections.on(fake).fail("d0");
    try (var rig = new Rig(fake)) {
      Map<String, Double> scrape = rig.scrape();
      assertThat(scrape.keySet())
          .containsAtLeast(ERRORS, LANE, "rdma_connections{device=d1,state=LISTEN}");
      assertThat(scrape.keySet())
          .containsNoneOf(LANE.replace("eth1", "eth0"), "rdma_connections{device=d0,state=LISTEN}");
      assertThat(scrape)
          .containsAtLeast(
              "rdma_source_up{source=sysfs}", 1.0,
              "rdma_source_up{source=lanes}", 0.0,
              "rdma_source_up{source=connections}", 0.0);
    }
  }

  @Test
  void missingNativeLibraryCostsOnlyConnections() {
    NetlinkSource broken =
        () -> {
          throw new NoClassDefFoundError("com/sun/jna/Native");
        };
    RdmaHost host = fake.host().toBuilder().source(NetlinkSource.class, broken).build();
    try (var rig = new Rig(RdmaMetrics.builder(host).timeLimit(Rig.PATIENCE))) {
      assertThat(rig.scrape().keySet()).containsAtLeast(ERRORS, LANE);
      assertThat(rig.metrics.problems().toString()).contains("com/sun/jna/Native");
    }
  }

  @Test
  void unlistableHostIsDownAndNotEmpty() {
    try (var rig = new Rig(fake)) {
      fake.fail("/sys/class/infiniband", Fault.PERMISSION_DENIED);
      assertThat(rig.refreshAndScrape()).containsEntry("rdma_source_up{source=sysfs}", 0.0);
      assertThat(rig.scrape()).doesNotContainKey("rdma_devices");
      fake.heal("/sys/class/infiniband");
      assertThat(rig.refreshAndScrape()).containsKey(ERRORS);
    }
  }

  @Test
  void hungLanesAreAskedOnceAndComeBack() throws InterruptedException {
    EthtoolSource real = fake.host().source(EthtoolSource.class).orElseThrow();
    EthtoolSource slow =
        netdev -> {
          hang();
          return real.statistics(netdev);
        };
    RdmaHost host = fake.host().toBuilder().source(EthtoolSource.class, slow).build();
    try (var rig = new Rig(RdmaMetrics.builder(host).timeLimit(SHORT))) {
      Rig.await("the counters", () -> rig.refreshAndScrape().containsKey(ERRORS));
      Rig.await("the call", () -> hungCalls.get() > 0);
      assertThat(rig.refreshAndScrape()).containsEntry("rdma_source_up{source=lanes}", 0.0);
      assertThat(rig.metrics.problems())
          .contains(Problem.of("lanes", "an earlier read has still not returned"));
      assertThat(hungCalls.get()).isEqualTo(1);

      release.complete(null);
      Rig.await("the lanes", () -> rig.refreshAndScrape().containsKey(LANE));
    }
  }

  @Test
  void hungDeviceSparesTheOthersAndDoesNotHoldUpClose() throws InterruptedException {
    CounterSource firmware =
        new CounterSource() {
          @Override
          public String name() {
            return "firmware";
          }

          @Override
          public CounterSet hwCounters(RdmaDevice device, int port) {
            if (device.name().equals("d0")) {
              hang();
            }
            return CounterSet.of(CounterGroup.HARDWARE, Map.of(), name());
          }
        };
    RdmaHost host = fake.host().toBuilder().source(CounterSource.class, firmware).build();
    try (var rig = new Rig(RdmaMetrics.builder(host).timeLimit(SHORT))) {
      Rig.await("the other device", () -> rig.refreshAndScrape().containsKey(OTHER_DEVICE));
      Rig.await("the call", () -> hungCalls.get() > 0);
      assertThat(rig.scrape())
          .containsAtLeast(
              "rdma_device_responding{device=d0}", 0.0,
              "rdma_device_responding{device=d1}", 1.0,
              "rdma_source_up{source=sysfs}", 0.0);
      assertThat(rig.scrape()).doesNotContainKey(ERRORS);
    }
    assertThat(fake.openHandles()).isNotEmpty();
    release.complete(null);
    Rig.await("the files to close", () -> fake.openHandles().isEmpty());
    assertThat(hungCalls.get()).isEqualTo(1);
  }

  @Test
  void hostsOwnDeadlineServesAndAHungDeviceComesBack() throws InterruptedException {
    ExecutorService threads = Executors.newCachedThreadPool();
    AtomicInteger tasks = new AtomicInteger();
    Executor counting =
        task -> {
          tasks.incrementAndGet();
          threads.execute(task);
        };
    RdmaHost host = fake.host().toBuilder().deadline(Deadline.of(SHORT, counting)).build();
    fake.device("d0").hang();
    try (var rig = new Rig(RdmaMetrics.builder(host))) {
      Rig.await("the other device", () -> rig.refreshAndScrape().containsKey(OTHER_DEVICE));
      Rig.await("the read", () -> !fake.stuckReads().isEmpty());
      assertThat(rig.refreshAndScrape()).containsEntry("rdma_device_responding{device=d0}", 0.0);
      assertThat(fake.stuckReads()).hasSize(1);
      assertThat(tasks.get()).isGreaterThan(0);
      fake.device("d0").release();
      Rig.await("the device", () -> rig.refreshAndScrape().containsKey(ERRORS));
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void containerGetsItsHardwareCountersOverNetlink() {
    try (var pod = FakeHost.builder().rxe("rxe0", "eth0").containerView().build();
        var rig = new Rig(pod)) {
      pod.port("rxe0", 1).setCounter("sent_pkts", 77);
      assertThat(rig.refreshAndScrape())
          .containsEntry("rdma_hw_sent_pkts_total{device=rxe0,port=1}", 77.0);
    }
  }

  @Test
  void interruptedScraperGetsItsValuesAndKeepsItsStatus() {
    try (var rig = new Rig(fake)) {
      Thread.currentThread().interrupt();
      Map<String, Double> scrape = rig.refreshAndScrape();
      assertThat(Thread.interrupted()).isTrue();
      assertThat(scrape).containsEntry(ERRORS, 0.0);
    }
  }

  @Test
  void meterThatARegistryRefusesIsAProblem() {
    var registry = new SimpleMeterRegistry();
    registry.counter("rdma.devices");
    try (var metrics = Rig.builder(fake).build()) {
      metrics.bindTo(registry);
      assertThat(registry.get("rdma.port.state").gauges()).hasSize(2);
      assertThat(metrics.problems().toString()).contains("meter:rdma.devices");
    }
  }
}
