package io.rdmamap.health;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Counter;
import io.rdmamap.device.Problem;
import io.rdmamap.queue.KernelLog;
import io.rdmamap.support.Examination;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CounterRulesTest extends Examination {
  @Test
  void countersOfTheWholeDeviceAreJudgedWhereThePortHasNone() {
    String device = "/sys/class/infiniband/roce/";
    fake.remove(device + "ports/1/hw_counters")
        .file(device + "hw_counters/local_ack_timeout_err", "0\n");
    assertThat(
            reasons(
                over(10, () -> fake.file(device + "hw_counters/local_ack_timeout_err", "11\n"))))
        .containsExactly("DEGRADED ack-timeouts roce");
  }

  @Test
  void deviceThatCannotBeReadIsNotHealthy() {
    fake.fail("/sys/class/infiniband/roce/ports", Fault.PERMISSION_DENIED);
    assertThat(reasons(now())).containsExactly("UNKNOWN no-data roce");
  }

  @Test
  void unreadableGuidIsNoReplug() {
    assertThat(
            reasons(
                over(10, () -> fake.fail("/sys/class/infiniband/roce/node_guid", Fault.IO_ERROR))))
        .isEmpty();
    assertThat(reasons(over(10, () -> fake.heal("/sys/class/infiniband/roce/node_guid"))))
        .isEmpty();
  }

  @Test
  void unreadableCounterIsUnknownAtOneLookToo() {
    fake.file("/sys/class/infiniband/roce/ports/1/counters/symbol_error", "junk\n");
    assertThat(reasons(now())).containsExactly("UNKNOWN no-counters roce");
    assertThat(reasons(over(10, () -> {}))).containsExactly("UNKNOWN symbol-errors roce");
  }

  @Test
  void unreadableFolderIsUnknownBesideAReadableOne() {
    fake.fail("/sys/class/infiniband/roce/ports/1/hw_counters", Fault.PERMISSION_DENIED);
    assertThat(reasons(now())).containsExactly("UNKNOWN no-counters roce");
    assertThat(reasons(over(10, () -> {}))).containsExactly("UNKNOWN no-counters roce");
  }

  @Test
  void stateOfALaterKernelIsNotTakenForUnused() {
    fake.file("/sys/class/infiniband/roce/ports/1/state", "9: FUTURE\n");
    assertThat(reasons(now())).containsExactly("UNKNOWN port-state roce");
  }

  private HealthReport rise(String counter, long amount, int seconds) {
    return over(seconds, () -> fake.port("roce", 1).advanceCounter(counter, amount));
  }

  @ParameterizedTest
  @CsvSource({
    "link_downed, 0, 10, FAILED link-flap",
    "local_link_integrity_errors, 0, 10, FAILED link-integrity",
    "excessive_buffer_overrun_errors, 0, 10, FAILED link-integrity",
    "symbol_error, 120, 3600, FAILED symbol-errors",
    "symbol_error, 240, 7200, FAILED symbol-errors",
    "symbol_error, 20, 2, DEGRADED symbol-errors",
    "link_error_recovery, 5, 10, DEGRADED link-recovery",
    "port_rcv_errors, 100, 10, DEGRADED rx-errors",
    "port_xmit_discards, 1000, 10, DEGRADED tx-discards",
    "local_ack_timeout_err, 10, 10, DEGRADED ack-timeouts",
    "req_transport_retries_exceeded, 10, 10, DEGRADED retries-exceeded",
    "rnr_nak_retry_err, 10, 10, DEGRADED receiver-not-ready",
    "out_of_sequence, 1000, 10, DEGRADED packet-loss",
    "roce_slow_restart, 100, 10, DEGRADED slow-restart",
    "cm_tx_retries/req, 10, 60, DEGRADED cm-retries",
    "cm_rx_msgs/rej, 60, 60, DEGRADED cm-rejects",
    "np_cnp_sent, 100000, 10, DEGRADED congestion",
    "VL15_dropped, 1000, 10, DEGRADED fabric-drops",
    "roce_adp_retrans, 100000, 10, DEGRADED retransmissions",
    "port_xmit_wait, 100000000, 10, DEGRADED tx-wait",
  })
  void limitIsExact(String counter, long most, int seconds, String finding) {
    assertThat(reasons(rise(counter, most, seconds))).isEmpty();
    HealthReport report = rise(counter, most + 1, seconds);
    assertThat(reasons(report)).containsExactly(finding + " roce");
    assertThat(report.reasons().get(0).value().orElseThrow()).startsWith((most + 1) + " in ");
    assertThat(report.reasons().get(0).advice()).isPresent();
    // The count is now old.
    assertThat(reasons(rise(counter, 0, seconds))).isEmpty();
  }

  @Test
  void shortIntervalIsNotScaledUp() {
    HealthReport report = rise("symbol_error", 1, 10);
    assertThat(report.verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat(getOnlyElement(report.findingsOfRule("symbol-errors")).message())
        .contains("too short");
  }

  @Test
  void saturatedCounterIsNotCalm() {
    fake.port("ib", 1).setCounter("port_xmit_wait", 4294967295L);
    assertThat(reasons(now())).isEmpty();
    assertThat(now().findingsOfRule("saturated-counter")).hasSize(1);
    fake.port("ib", 1).setCounter("link_downed", 255);
    HealthReport report = over(10, () -> fake.port("ib", 1).flap());
    assertThat(getOnlyElement(report.reasons()).message()).contains("blinds link-flap");
    assertThat(report.verdict()).isEqualTo(Verdict.DEGRADED);
  }

  @Test
  void riseIntoSaturationCounts() {
    assertThat(reasons(rise("symbol_error", 70_000, 10))).contains("FAILED symbol-errors roce");
  }

  @Test
  void resetOrUnreadableCounterIsUnknown() {
    fake.port("ib", 1).setCounter("link_downed", 3);
    assertThat(reasons(over(10, () -> fake.port("ib", 1).resetCounters())))
        .containsExactly("UNKNOWN link-flap ib");
    fake.fail("/sys/class/infiniband/ib/ports/1/counters/symbol_error", Fault.IO_ERROR);
    assertThat(reasons(over(10, () -> {}))).containsExactly("UNKNOWN symbol-errors ib");
  }

  @Test
  void podWithNoCountersIsUnknown() {
    use(FakeHost.builder().mlx5("ib").containerView());
    assertThat(reasons(over(10, () -> {}))).containsExactly("UNKNOWN no-counters ib");
  }

  @Test
  void ruleWithoutAnIntervalSaysSo() {
    assertThat(getOnlyElement(now().findingsOfRule("link-flap")).severity())
        .isEqualTo(Severity.SKIPPED);
    policy.require("link-flap");
    assertThat(reasons(now())).containsExactly("UNKNOWN link-flap");
  }

  @Test
  void oneCableIsOneFinding() {
    use(FakeHost.builder().preset(HostPreset.SRIOV_HOST));
    assertThat(
            reasons(
                over(
                    1,
                    () ->
                        fake.devices()
                            .forEach(
                                device -> device.port(1).advanceCounter("np_cnp_sent", 20_000)))))
        .containsExactly("DEGRADED congestion mlx5_0");
  }

  @Test
  void policyCanBeAdjusted() {
    policy
        .severity("link-flap", Severity.NOTE)
        .limit("symbol-errors", 0, Duration.ofSeconds(1), Severity.DEGRADED);
    policy.add(CounterRule.of("mine", "VL15_*").anyIncrease(Severity.FAILED));
    assertThat(
            reasons(
                over(
                    1,
                    () ->
                        fake.port("ib", 1)
                            .flap()
                            .advanceCounter("symbol_error", 1)
                            .advanceCounter("VL15_dropped", 1))))
        .containsExactly("FAILED mine ib", "DEGRADED symbol-errors ib");
    assertThat(assertThrows(IllegalArgumentException.class, () -> policy.remove("flap")))
        .hasMessageThat()
        .contains("link-flap");
  }

  @Test
  void onlyWatchedCountersAreRead() {
    List<String> read =
        fake
            .host()
            .evidence(policy.build())
            .counters()
            .orElseThrow()
            .ports()
            .get(0)
            .counters()
            .stream()
            .map(Counter::name)
            .toList();
    assertThat(read).contains("symbol_error");
    assertThat(read).containsNoneOf("port_rcv_data", "rx_read_requests", "rp_cnp_ignored");
  }

  @Test
  void overrunsByCounterAndByLog() {
    use(FakeHost.builder().device(DeviceProfile.MLX4, "mlx4_0").rxe("rxe0", "eth0"));
    assertThat(reasons(over(1, () -> fake.device("mlx4_0").advanceCounter("num_cqovf", 1))))
        .containsExactly("DEGRADED cq-overrun mlx4_0");

    Evidence logged =
        Evidence.of(fake.host().inventory())
            .withKernelLog(
                KernelLog.read(
                    "[ 5.000001] rxe0: cq#2 rxe_cq_post: queue full", fake.host().devices()));
    assertThat(reasons(HealthPolicy.standard().judge(logged)))
        .containsExactly("DEGRADED cq-overrun rxe0");
    assertThat(reasons(HealthPolicy.standard().judge(logged.since(logged)))).isEmpty();
  }

  @Test
  void everyWayOfLookingServesAnInterval() {
    HealthPolicy built = policy.build();
    List<Function<RdmaHost, Evidence>> ways =
        List.of(built::gather, built::look, host -> host.evidence(built));
    for (Function<RdmaHost, Evidence> look : ways) {
      Evidence before = look.apply(fake.host());
      fake.advance(Duration.ofSeconds(1))
          .port("roce", 1)
          .advanceCounter("roce_adp_retrans", 20_000);
      assertThat(reasons(built.judge(look.apply(fake.host()).since(before))))
          .containsExactly("DEGRADED retransmissions roce");
    }
  }

  @Test
  void anInputThatWasAskedForAndIsLackingIsUnknown() {
    Evidence evidence =
        policy.build().gather(fake.host()).lacking(KernelLog.class, Problem.of("dmesg", "refused"));
    HealthReport report = policy.build().judge(evidence);
    assertThat(reasons(report)).containsExactly("UNKNOWN cq-overrun", "UNKNOWN adapter-log");
    assertThat(report.isConclusive()).isFalse();
    assertThat(report.findingsOnDevice("roce")).isEmpty();
  }
}
