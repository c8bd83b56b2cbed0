package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import io.micrometer.core.instrument.Gauge;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.testkit.FakeDevice;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ConcurrentScrapesTest {
  private static final String STEADY = "rdma_hw_sent_pkts_total{device=\"steady\",port=\"1\"} 77.0";

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newFixedThreadPool(8);

  @Test
  void tenThousandScrapesWhileDevicesComeAndGo() throws Exception {
    try (var fake =
        FakeHost.builder().rxe("steady", "eth0").rxe("rxe1", "eth1").mlx5("mlx5_0").build()) {
      fake.port("steady", 1).setCounter("sent_pkts", 77);
      List<FakeDevice> changing = List.of(fake.device("rxe1"), fake.device("mlx5_0"));
      var selection = CounterSelection.named("*pkts", "port_*", "cm_tx_retries/req");
      var rig = new Rig(Rig.builder(fake).counters(selection));
      Set<String> series = rig.scrape().keySet();
      int files = fake.openHandles().size();
      var scrapes = new AtomicInteger();
      var renames = new AtomicInteger();
      var random = new Random(8);
      Callable<Void> scraper =
          () -> {
            for (int n = scrapes.incrementAndGet(); n <= 10_000; n = scrapes.incrementAndGet()) {
              if (n % 10 == 0) {
                change(changing, random, renames);
                fake.advance(Duration.ofMillis(400)).log().clear();
              }
              if (n % 4 == 0) {
                rig.metrics.refresh();
                // Names the cause of a failed source, which a scrape shows only as missing meters.
                assertThat(rig.metrics.problems().stream().filter(p -> p.path().equals("sysfs")))
                    .isEmpty();
                // Each of the two devices may be counted under its old name and its new one.
                assertThat(rig.registry.getMeters().size()).isAtMost(2 * series.size());
              }
              assertThat(rig.registry.scrape()).contains(STEADY);
            }
            return null;
          };
      for (Future<Void> result : threads.invokeAll(Collections.nCopies(8, scraper))) {
        result.get();
      }

      changing.get(0).replug().rename("rxe_last");
      changing.get(1).replug().rename("mlx5_last");
      rig.metrics.refresh();
      assertThat(renames.get()).isGreaterThan(100);
      assertThat(rig.registry.scrape()).doesNotContain("renamed");
      assertThat(rig.scrape()).containsKey("rdma_port_state{device=mlx5_last,port=1}");
      assertThat(rig.scrape().size()).isAtMost(series.size());
      assertThat(fake.openHandles()).hasSize(files);
      // One counts connections. The counters' fallback has opened its own if a device ever left in
      // the middle of a read, since that port then showed no counter files.
      assertThat(FakeConnections.on(fake).openSockets()).isAnyOf(1, 2);
      rig.close();
      assertThat(FakeConnections.on(fake).openSockets()).isEqualTo(0);
      assertThat(rig.registry.getMeters()).isEmpty();
      fake.assertNoOpenHandles();
    }
  }

  private synchronized void change(List<FakeDevice> devices, Random random, AtomicInteger renames) {
    FakeDevice device = devices.get(random.nextInt(devices.size()));
    if (!device.isPlugged()) {
      device.replug();
    } else if (random.nextBoolean()) {
      device.unplug();
    } else {
      device.rename("renamed" + renames.incrementAndGet());
    }
  }

  @Test
  void scrapeSurvivesADeviceThatLeavesAndReturnsInTheMiddleOfIt() throws Exception {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build();
        var rig = new Rig(RdmaMetrics.builder(fake.host()))) {
      Rig.await("the device", () -> rig.refreshAndScrape().size() > 100);
      Set<String> series = rig.scrape().keySet();
      // The order of a scrape is random; the tenth of twenty gauges is read about halfway.
      var halfway = new CompletableFuture<Void>();
      var proceed = new CompletableFuture<Void>();
      var reads = new AtomicInteger();
      List<Gauge> gates = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        gates.add(
            Gauge.builder(
                    "gate" + i,
                    () -> {
                      if (reads.incrementAndGet() == 10) {
                        halfway.complete(null);
                        proceed.join();
                      }
                      return 0;
                    })
                .register(rig.registry));
      }
      Future<?> scrape = threads.submit(rig::scrape);
      halfway.join();
      fake.device("mlx5_0").unplug();
      rig.metrics.refresh();
      fake.device("mlx5_0").replug();
      rig.metrics.refresh();
      proceed.complete(null);
      scrape.get();

      gates.forEach(rig.registry::remove);
      Rig.await("the meters to return", () -> rig.refreshAndScrape().keySet().equals(series));
    }
  }
}
