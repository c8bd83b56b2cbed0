package io.rdmamap.ethtool;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.ethtool.Direction.RX;
import static io.rdmamap.ethtool.Direction.TX;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Severity;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.ethtool.FakeLanes;
import io.rdmamap.testkit.ethtool.FakeNic;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class PauseStormRuleTest {
  private PauseStormRule rule = PauseStormRule.standard();

  private Evidence evidence(FakeHost fake) {
    return fake.host().evidence(HealthPolicy.builder().add(rule).build());
  }

  private List<Finding> judge(Evidence evidence) {
    return HealthPolicy.builder().add(rule).build().judge(evidence).findingsOfRule("pause-storm");
  }

  /** The findings for ten seconds on one netdev. */
  private List<Finding> findings(
      String driver, Consumer<FakeNic> before, Consumer<FakeNic> during) {
    try (var fake = FakeHost.builder().ethernet("eth0", driver).rxe("rxe0", "eth0").build()) {
      FakeNic nic = FakeLanes.on(fake).netdev("eth0");
      before.accept(nic);
      Evidence earlier = evidence(fake);
      during.accept(nic);
      fake.advance(ofSeconds(10));
      return judge(evidence(fake).since(earlier));
    }
  }

  private List<Finding> findings(String driver, Consumer<FakeNic> during) {
    return findings(driver, nic -> {}, during);
  }

  @Test
  void aFindingGivesThePortTheValueTheLimitAndWhatToCheck() {
    Finding finding = getOnlyElement(findings("mlx5_core", nic -> nic.pauseStorm(RX, 3, 0.4)));
    assertThat(finding.severity()).isEqualTo(Severity.DEGRADED);
    assertThat(finding.portId()).hasValue(new PortId("rxe0", 1));
    assertThat(finding.message()).startsWith("the peer paused priority 3 of eth0");
    assertThat(finding.value()).hasValue("40.0% of the time");
    assertThat(finding.limit()).hasValue("10.0% of the time");
    assertThat(finding.advice().orElseThrow()).contains("switch");
  }

  @Test
  void aLaneThatIsNearlyAlwaysPausedFails() {
    Finding finding = getOnlyElement(findings("bnxt_en", nic -> nic.pauseStorm(TX, 3, 0.95)));
    assertThat(finding.severity()).isEqualTo(Severity.FAILED);
    assertThat(finding.advice().orElseThrow()).contains("PCIe");
  }

  @Test
  void globalPauseCountsToo() {
    var found =
        findings("mlx5_core", FakeNic::useGlobalPause, nic -> nic.globalPauseStorm(RX, 0.217));
    assertThat(getOnlyElement(found).message())
        .endsWith("the whole link of eth0: 21.7% of the time");
  }

  @Test
  void oldCountsAndManyShortPausesAreNoStorm() {
    assertThat(
            findings(
                "mlx5_core",
                nic ->
                    nic.pause(RX, 3, 1L << 40, ofSeconds(9999))
                        .set("tx_pause_storm_error_events", 4),
                nic -> nic.pause(RX, 3, 1_000_000, ofSeconds(1))))
        .isEmpty();
  }

  @Test
  void framesDecideWhereTheDriverCountsNoTime() {
    assertThat(findings("ice", nic -> nic.pause(RX, 3, 10_000, ofSeconds(9)))).isEmpty();
    assertThat(
            getOnlyElement(findings("ice", nic -> nic.pause(RX, 3, 25_000, ofSeconds(9)))).value())
        .hasValue("2500 frames/s");
  }

  @Test
  void theAdaptersOwnWatchdogIsHeeded() {
    var found = findings("mlx5_core", nic -> nic.set("tx_pause_storm_error_events", 2));
    assertThat(getOnlyElement(found).value()).hasValue("tx_pause_storm_error_events +2");
  }

  @Test
  void limitsCanBeChanged() {
    rule = rule.withPausedFraction(0.5, 1).withFramesPerSecond(5000);
    assertThat(findings("mlx5_core", nic -> nic.pauseStorm(RX, 3, 0.4))).isEmpty();
    assertThat(findings("ice", nic -> nic.pauseStorm(RX, 3, 1))).isEmpty();
    assertThat(getOnlyElement(findings("mlx5_core", nic -> nic.pauseStorm(RX, 3, 1))).severity())
        .isEqualTo(Severity.DEGRADED);
    assertThrows(IllegalArgumentException.class, () -> rule.withPausedFraction(10, 90));
    assertThrows(IllegalArgumentException.class, () -> rule.withFramesPerSecond(Double.NaN));
  }

  @Test
  void missingInputsAreNamed() {
    assertSkipped(findings("e1000e", nic -> {}), "eth0 reports no pause counters");
    assertSkipped(findings("mlx5_core", nic -> nic.fail(Problem.Kind.TIMED_OUT)), "TIMED_OUT");
    assertSkipped(
        findings("mlx5_core", nic -> nic.pause(RX, 3, 5, ofSeconds(1)), FakeNic::resetCounters),
        "were reset");
    try (var fake = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").build()) {
      assertSkipped(judge(evidence(fake)), "both ends of an interval");
    }
  }

  private static void assertSkipped(List<Finding> findings, String why) {
    assertThat(getOnlyElement(findings).severity()).isEqualTo(Severity.SKIPPED);
    assertThat(getOnlyElement(findings).message()).contains(why);
  }

  @Test
  void infiniBandAndUnusedPortsAreLeftAlone() {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").mlx5Roce("mlx5_1", "eth1").build()) {
      fake.port("mlx5_1", 1).linkDown();
      FakeLanes.on(fake).netdev("eth1").pauseStorm(TX, 3, 1);
      Evidence earlier = evidence(fake);
      fake.advance(ofSeconds(10));
      assertThat(judge(evidence(fake).since(earlier))).isEmpty();
    }
  }
}
