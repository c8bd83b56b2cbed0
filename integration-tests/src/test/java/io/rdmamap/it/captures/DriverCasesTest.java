package io.rdmamap.it.captures;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.HARDWARE;
import static io.rdmamap.counter.CounterGroup.PORT;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ticker;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Traffic;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Trees composed from drivers' sources, whose counters do not mean what mlx5's do. */
@Tag("slow")
class DriverCasesTest {
  @TempDir Path root;
  private long nanos;

  private RdmaHost open(String name) {
    Shared.unpack("cases/" + name + ".tar.gz", root);
    Ticker ticker =
        new Ticker() {
          @Override
          public long read() {
            return nanos;
          }
        };
    return RdmaHost.builder().root(root).ticker(ticker).build();
  }

  private Outcome command(String words) {
    return Outcome.ofRdmamap((words + " --root " + root).split(" "));
  }

  private HealthReport afterSetting(RdmaHost host, String file, long value) throws IOException {
    HealthPolicy policy = HealthPolicy.standard();
    Evidence before = host.evidence(policy);
    Path path = root.resolve("sys/class/infiniband/" + file);
    assertThat(Files.exists(path)).isTrue();
    Files.writeString(path, value + "\n");
    nanos += Duration.ofSeconds(10).toNanos();
    return policy.judge(host.evidence(policy).since(before));
  }

  @ParameterizedTest
  @CsvSource({
    "ionic-rdma, ionic_0/ports/1, tx_rdma_ack_timeout, ack-timeouts",
    "ionic-rdma, ionic_0/ports/1, req_tx_retry_excd_err, retries-exceeded",
    "ionic-rdma, ionic_0/ports/1, resp_rx_outouf_seq, packet-loss",
    "ionic-rdma, ionic_0/ports/1, rx_rdma_ecn_pkts, congestion",
    "mana, mana_0/ports/1, requester_timeout, ack-timeouts",
    "mana, mana_0/ports/1, requester_retries_exceeded, retries-exceeded",
    "mana, mana_0/ports/1, responder_oos, packet-loss",
    "mana, mana_0, sent_cnps, congestion",
    "bnxt-renames, bnxt_re0/ports/1, local_ack_timeout_err, ack-timeouts",
    "bnxt-renames, bnxt_re0v0/ports/1, np_cnp_pkts, congestion",
    "bnxt-renames, bnxt_re0/ports/1, unrecoverable_err, device-errors",
    "irdma-names, irdma0/ports/1, RetransSegs, packet-loss",
    "hns, hns_0/ports/1, rx_cnp_pkt, congestion",
    "hfi1-replays, hfi1_0, DcRxReplay, link-replays",
    "switchdev, mlx5_0, rx_icrc_encapsulated, rx-errors",
  })
  void nameReachesItsRuleAndItsHelpText(String name, String owner, String counter, String rule)
      throws IOException {
    HealthReport report = afterSetting(open(name), owner + "/hw_counters/" + counter, 1_000_000);
    assertThat(report.reasons().stream().map(each -> each.severity() + " " + each.rule()))
        .containsExactly("DEGRADED " + rule);
    assertThat(command("metrics").text()).contains(". From hw_counters/" + counter + ".");
  }

  @ParameterizedTest
  @CsvSource({"ionic-rdma", "mana"})
  void trafficIsFound(String name) {
    Traffic<Reading> traffic = open(name).counters().ports().get(0).traffic();
    assertThat(
            List.of(traffic.rxBytes(), traffic.txBytes(), traffic.rxPackets(), traffic.txPackets())
                .toString())
        .isEqualTo("[8192, 4096, 2, 1]");
    assertThat(command("counters --traffic").text()).containsMatch("(?i)traffic/rx.?bytes +8,?192");
  }

  @Test
  void manasRateIsAGauge() {
    PortCounters port = open("mana").counters().ports().get(0);
    assertThat(port.group(HARDWARE).counter("current_rate").orElseThrow().info().kind())
        .isEqualTo(CounterInfo.Kind.GAUGE);
    assertThat(command("metrics").text()).contains("# TYPE rdma_hw_current_rate gauge");
  }

  @Test
  void bnxtsBorrowedNamesAreWideAndPerFunction() {
    CounterSnapshot snapshot = open("bnxt-renames").counters();
    assertThat(snapshot.requirePort("bnxt_re0", 1).reading(HARDWARE, "out_of_buffer"))
        .isEqualTo(Reading.of(4294967295L));
    assertThat(
            snapshot
                .totals(Scope.HOST)
                .get(0)
                .counter(HARDWARE, "rp_cnp_handled")
                .orElseThrow()
                .value())
        .isEqualTo(Reading.of(130));
    assertThat(command("counters --total host").text()).containsMatch("rp_cnp_handled +130");
    assertThat(command("doctor").status()).isEqualTo(0);
  }

  @Test
  void hfi1sReplaysAreNoFailure() throws IOException {
    RdmaHost host = open("hfi1-replays");
    assertThat(command("doctor").status()).isEqualTo(0);
    HealthReport report =
        afterSetting(host, "hfi1_1/ports/1/counters/local_link_integrity_errors", 9);
    assertThat(report.verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat(report.findingsOfRule("link-replays").stream().map(each -> each.severity()))
        .contains(Severity.NOTE);
  }

  @Test
  void countersThatAlwaysFailAreUnsupported() {
    Path capture = Shared.path("cases/einval.capture");
    try (FakeHost fake = FakeHost.load(capture)) {
      CounterSnapshot snapshot = fake.host().counters();
      assertThat(snapshot.requirePort("mlx5_1", 1).reading(PORT, "link_downed").reason())
          .hasValue(Reading.Reason.UNSUPPORTED);
      assertThat(snapshot.problems()).isEmpty();
    }
    for (String words :
        List.of("doctor", "doctor --interval 1ms", "doctor -d mlx5_1 --interval 1ms")) {
      assertThat(Outcome.ofRdmamap((words + " --root " + capture).split(" ")).text())
          .startsWith("HEALTHY");
    }
  }

  @Test
  void ionicsPriorityFramesArePauses() {
    String file = Shared.path("cases/ionic-pfc.txt").toString();
    JsonNode lanes = Outcome.ofRdmamap("lanes", "--json", "--file", file).json().findValue("lanes");
    JsonNode received = lanes.get(3);
    assertThat(received.get("rxPauseFrames").asLong()).isEqualTo(1200);
    assertThat(received.get("rxPauseMicros").asLong()).isEqualTo(250_000);
    assertThat(received.hasNonNull("rxPackets")).isFalse();
  }
}
