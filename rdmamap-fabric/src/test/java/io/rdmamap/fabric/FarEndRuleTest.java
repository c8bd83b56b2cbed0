package io.rdmamap.fabric;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaHost;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.testkit.FakeHost;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FarEndRuleTest {
  @AutoClose private final SmallFabric small = new SmallFabric();
  private HealthPolicy limits = HealthPolicy.standard();

  private HealthPolicy policy() {
    return limits.toBuilder().add(FarEndRule.by(limits)).build();
  }

  private HealthReport over(Runnable event) {
    RdmaHost host = small.fake.host();
    Evidence before = policy().gather(host);
    event.run();
    small.fake.advance(Duration.ofSeconds(10));
    return policy().judge(policy().gather(host).since(before));
  }

  private static List<String> findings(HealthReport report) {
    return report.findings().stream()
        .filter(finding -> finding.rule().equals("far-end"))
        .map(finding -> finding.severity() + finding.portId().map(port -> " " + port).orElse(""))
        .toList();
  }

  @Test
  void errorsThatOnlyTheSwitchCountsFailTheLocalPort() {
    assertThat(findings(over(() -> small.left.port(3).setCounter("symbol_error", 500)))).isEmpty();

    HealthReport report = over(() -> small.left.port(2).setCounter("symbol_error", 500));

    assertThat(report.verdict()).isEqualTo(Verdict.FAILED);
    assertThat(findings(report)).containsExactly("FAILED mlx5_1/1");
    assertThat(report.findings().toString()).containsMatch("port 2 of \"left\".*rose by 500");
    assertThat(findings(over(() -> {}))).containsExactly("NOTE mlx5_1/1");
  }

  @Test
  void thePolicysOwnLimitsApply() {
    limits =
        HealthPolicy.builder()
            .limit("symbol-errors", 1, Duration.ofMinutes(1), Severity.DEGRADED)
            .build();

    assertThat(findings(over(() -> small.right.port(1).setCounter("symbol_error", 2))))
        .containsExactly("DEGRADED mlx5_2/1");
  }

  @Test
  void oneLookFindsFullCountersAndSlowLinks() {
    small.left.port(1).setCounter("symbol_error", 65535);
    small.left.port(2).runAt("100 Gb/sec (1X NDR)");
    small.right.port(1).runAt("200 Gb/sec (2X NDR)");

    assertThat(findings(policy().examine(small.fake.host())))
        .containsExactly("DEGRADED mlx5_0/1", "DEGRADED mlx5_1/1", "NOTE mlx5_2/1", "SKIPPED");
  }

  @Test
  void halfTheRateIsAFaultWhereTheSameModelRunsAtFull() {
    small.left.port(2).runAt("200 Gb/sec (2X NDR)");

    assertThat(findings(policy().examine(small.fake.host())))
        .containsExactly("DEGRADED mlx5_1/1", "SKIPPED");
  }

  @Test
  void aTenantsOwnCablesAreJudgedAsAnyOthers() {
    small.third.partitionKeys(0x7fff, 0x8001);

    assertThat(findings(over(() -> small.right.port(1).setCounter("symbol_error", 500))))
        .containsExactly("FAILED mlx5_2/1");
  }

  @Test
  void whatCannotBeAskedIsUnknown() {
    small.right.silent(true);
    assertThat(findings(over(() -> {}))).containsExactly("UNKNOWN mlx5_2/1");

    small.net.denyAccess(true);
    assertThat(findings(over(() -> {}))).containsExactly("UNKNOWN");
  }

  @Test
  void aHostWithNoInfiniBandHasNothingToJudge() {
    try (FakeHost roce = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").build()) {
      assertThat(findings(policy().examine(roce.host()))).containsExactly("SKIPPED");
    }
  }
}
