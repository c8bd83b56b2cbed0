package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.ethtool.FakeLanes;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** When samples are taken, and when meters come and go. */
class LifecycleTest {
  private static final String ERRORS = "rdma_counters_symbol_error_total{device=d0,port=1}";

  @AutoClose
  private final FakeHost fake = FakeHost.builder().mlx5Roce("d0", "eth0").rxe("d1", "eth1").build();

  @Test
  void metersShareOneSampleUntilItIsTooOld() {
    try (var rig = new Rig(Rig.builder(fake).maxAge(Duration.ofSeconds(5)))) {
      fake.port("d0", 1).setCounter("symbol_error", 3);
      fake.advance(Duration.ofMillis(4999)).log().clear();
      assertThat(rig.scrape()).containsEntry(ERRORS, 0.0);
      assertThat(fake.log().touched()).isEmpty();

      fake.advance(Duration.ofMillis(1));
      assertThat(rig.scrape()).containsEntry(ERRORS, 3.0);
      assertThat(fake.log().under("symbol_error").reads()).hasSize(1);
      assertThat(FakeLanes.on(fake).netdev("eth0").reads()).isEqualTo(2);
    }
  }

  @Test
  void refreshAlwaysSamplesButSeldomDescribes() {
    try (var rig = new Rig(fake)) {
      fake.port("d0", 1).setCounter("symbol_error", 3);
      fake.file("/sys/class/infiniband/d0/fw_ver", "99.1\n").log().clear();
      assertThat(rig.refreshAndScrape()).containsEntry(ERRORS, 3.0);
      assertThat(fake.log().under("fw_ver").reads()).isEmpty();

      fake.advance(Duration.ofMinutes(1));
      rig.metrics.refresh();
      var info = rig.registry.get("rdma.device.info").tag("device", "d0").gauges();
      assertThat(info.stream().map(g -> g.getId().getTag("firmware.version")).toList())
          .containsExactly("99.1");
    }
  }

  @Test
  void metersFollowDevices() {
    try (var rig = new Rig(fake)) {
      Map<String, Double> before = rig.scrape();
      fake.device("d0").unplug();
      fake.advance(Duration.ofSeconds(1));
      assertThat(rig.scrape().get(ERRORS)).isNaN();
      rig.metrics.refresh();
      assertThat(rig.registry.scrape()).doesNotContainMatch("\"d0\"|NaN");
      assertThat(fake.openHandles().toString()).doesNotContain("/d0/");

      fake.device("d0").replug();
      assertThat(rig.refreshAndScrape().keySet()).isEqualTo(before.keySet());

      fake.device("d0").rename("fabric0");
      assertThat(rig.refreshAndScrape()).containsKey(ERRORS.replace("d0", "fabric0"));
      assertThat(rig.scrape()).hasSize(before.size());
    }
  }

  @Test
  void manyDevicesStayWithinTheLimitOfOpenFiles() {
    FakeHost.Builder builder = FakeHost.builder();
    for (int i = 0; i < 40; i++) {
      builder.device(DeviceProfile.EFA, "efa" + i);
    }
    try (var many = builder.build();
        var rig = new Rig(Rig.builder(many).maxOpenFiles(100))) {
      assertThat(rig.registry.get("rdma.port.rx.bytes").functionCounters()).hasSize(40);
      assertThat(many.openHandles()).isNotEmpty();
      assertThat(many.openHandles().size()).isAtMost(100);
    }
  }

  @Test
  void hostWithNoDevicesSaysSo() {
    try (var empty = FakeHost.builder().build();
        var rig = new Rig(empty)) {
      assertThat(rig.scrape())
          .containsAtLeast("rdma_devices", 0.0, "rdma_source_up{source=sysfs}", 1.0);
      assertThat(rig.metrics.problems()).isEmpty();
    }
  }

  @Test
  void closeRemovesItsMetersFromEveryRegistry() {
    var second = new SimpleMeterRegistry();
    second.config().commonTags("rack", "7").meterFilter(MeterFilter.denyNameStartsWith("rdma.cm"));
    Counter foreign = second.counter("requests");
    var rig = new Rig(fake);
    rig.metrics.bindTo(second);
    rig.metrics.bindTo(second);
    FunctionCounter kept = second.get("rdma.port.rx.bytes").tag("rack", "7").functionCounter();
    assertThat(FakeConnections.on(fake).openSockets()).isEqualTo(1);

    rig.close();
    rig.close();
    rig.metrics.refresh();

    assertThat(rig.registry.scrape()).isEmpty();
    assertThat(second.getMeters()).containsExactly(foreign);
    assertThat(kept.count()).isNaN();
    fake.assertNoOpenHandles();
    assertThat(FakeConnections.on(fake).openSockets()).isEqualTo(0);
    assertThrows(IllegalStateException.class, () -> rig.metrics.bindTo(second));
  }

  @Test
  void metersOutliveTheCallersReference() {
    var registry = new SimpleMeterRegistry();
    Rig.builder(fake).build().bindTo(registry);
    System.gc();
    fake.port("d0", 1).receive(400);
    fake.advance(Duration.ofSeconds(1));
    assertThat(registry.get("rdma.port.rx.bytes").functionCounter().count()).isEqualTo(400);
  }

  @Test
  void tagsKeepTwoBindersApart() {
    try (var rig = new Rig(Rig.builder(fake).tags(Tags.of("view", "a")))) {
      int one = rig.scrape().size();
      try (var other = Rig.builder(fake).tags(Tags.of("view", "b")).build()) {
        other.bindTo(rig.registry);
        assertThat(rig.scrape()).hasSize(2 * one);
      }
      assertThat(rig.scrape()).hasSize(one);
    }
  }

  @Test
  void wrongSettingsAreRefused() {
    var builder = Rig.builder(fake);
    assertThat(assertThrows(IllegalArgumentException.class, () -> builder.maxAge(Duration.ZERO)))
        .hasMessageThat()
        .contains("maximum age");
    assertThrows(
        IllegalArgumentException.class,
        () -> builder.timeLimit(Duration.ofSeconds(Long.MAX_VALUE)));
    assertThrows(IllegalArgumentException.class, () -> builder.maxOpenFiles(-1));
  }
}
