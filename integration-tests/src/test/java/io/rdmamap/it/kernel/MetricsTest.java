package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.Exposition.samples;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rdmamap.RdmaDevices;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.support.cli.Outcome;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The meters of real Soft-RoCE devices, against the kernel's own tools. */
class MetricsTest {
  private static final String PORT = "{device=\"rxe0\",port=\"1\"}";

  @Test
  void exportsEveryCounterThatRdmaStatisticShows(Guest guest) {
    guest.rpingServer("192.0.2.1", 7174);
    Guest.rping("192.0.2.1", 7174, 5);

    JsonNode before = Guest.rdma("statistic show link rxe0/1").get(0);
    Map<String, Double> ours = samples(Outcome.ofRdmamap("metrics", "--timeout", "5m").text());
    JsonNode after = Guest.rdma("statistic show link rxe0/1").get(0);

    assertThat(before.get("sent_pkts").asLong()).isGreaterThan(0);
    for (Map.Entry<String, JsonNode> counter : before.properties()) {
      String name = counter.getKey();
      if (!name.startsWith("if") && !name.equals("port")) {
        String series = "rdma_hw_" + name + "_total" + PORT;
        assertThat(ours).containsKey(series);
        assertThat(ours.get(series)).isAtLeast(counter.getValue().asDouble());
        assertThat(ours.get(series)).isAtMost(after.get(name).asDouble());
      }
    }
    assertThat(ours).containsEntry("rdma_port_state" + PORT, 4.0);
    assertThat(ours.get("rdma_port_tx_packets_total" + PORT)).isGreaterThan(0.0);
    assertThat(ours).doesNotContainKey("rdma_port_tx_bytes_total" + PORT);
    assertThat(ours.get("rdma_cm_rx_messages_total{device=\"rxe0\",message=\"req\",port=\"1\"}"))
        .isAtLeast(1.0);
    assertThat(ours).containsEntry("rdma_connections{device=\"rxe0\",state=\"LISTEN\"}", 1.0);
  }

  @Test
  void needsNoPrivilegeAndOnlyAReadOnlySys(Guest guest) {
    guest.change(
        "mkdir -p /run/host/sys && mount --bind /sys /run/host/sys"
            + " && mount -o remount,bind,ro /run/host/sys",
        "umount /run/host/sys");
    Outcome outcome = Caller.NOBODY.rdmamap("metrics", "--root", "/run/host", "--timeout", "5m");
    assertThat(samples(outcome.text())).containsKey("rdma_hw_sent_pkts_total" + PORT);
    assertThat(samples(outcome.text()))
        .containsAtLeast(
            "rdma_source_up{source=\"sysfs\"}", 1.0,
            "rdma_source_up{source=\"lanes\"}", 1.0,
            "rdma_source_up{source=\"connections\"}", 1.0);
    assertThat(outcome.err()).isEmpty();
  }

  @Test
  void metersAndDescriptorsFollowADevice(Guest guest) {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    guest.netdev("meter0", "type veth peer name meter1");
    try (var metrics =
        RdmaMetrics.builder(RdmaDevices.host()).timeLimit(Duration.ofMinutes(5)).build()) {
      metrics.bindTo(registry);
      int meters = registry.getMeters().size();
      long descriptors = openSysfsFiles();
      assertThat(descriptors).isGreaterThan(0);
      for (int round = 0; round < 3; round++) {
        Caller.ROOT.sh("rdma link add metered type rxe netdev meter0");
        metrics.refresh();
        assertThat(samples(registry.scrape()))
            .containsKey("rdma_hw_sent_pkts_total{device=\"metered\",port=\"1\"}");
        Caller.ROOT.sh("rdma link delete metered");
        metrics.refresh();
        assertThat(registry.getMeters()).hasSize(meters);
        assertThat(openSysfsFiles()).isEqualTo(descriptors);
      }
    }
    assertThat(openSysfsFiles()).isEqualTo(0);
  }

  private static long openSysfsFiles() {
    return Caller.ROOT
        .run("ls", "-l", "/proc/" + ProcessHandle.current().pid() + "/fd")
        .out()
        .lines()
        .filter(line -> line.contains("/infiniband/"))
        .count();
  }
}
