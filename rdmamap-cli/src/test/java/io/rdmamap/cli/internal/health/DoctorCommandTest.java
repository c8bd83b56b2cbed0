package io.rdmamap.cli.internal.health;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import io.rdmamap.RdmaDevices;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.netlink.Owner;
import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.ethtool.FakeLanes;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorCommandTest {
  @TempDir Path folder;

  private static Outcome doctor(String... args) {
    return Outcome.ofRdmamap(Lists.asList("doctor", args).toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    "--interval=1ms, 0",
    "--expect-ports=2 --expect-rate=100G, 0",
    "--expect-ports=3, 2",
    "--expect-ports=mlx5_2:1, 2",
    "--expect-rate=200Gb/s, 2",
    "--expect-rate=200 --severity=link-rate=degraded, 1",
    "--expect-rate=200 --skip=link-rate, 0",
    "--require=link-flap, 3",
    "--nccl-ib-hca=^, 3",
    "--expect-rate=50GB/s, 3",
    "--expect-ports=0, 3",
    "--skip=nothing, 3",
    "--no-such-option, 3",
    "--limit=cm-retries=5/m:failed, 0",
    "--limit=cm-retries=5, 3",
    "--limit=cm-retries=5/week, 3",
    "--limit=pcie-link=0, 3",
  })
  void exitStatus(String options, int status) {
    assertThat(doctor(("--simulate=roce-server " + options).split(" ")).status()).isEqualTo(status);
  }

  @Test
  void firstLineNamesTheRuleIfItHasNoPort() {
    assertThat(doctor("--simulate=roce-server", "--require=link-flap").out())
        .startsWith("UNKNOWN: link-flap: needs two samples");
  }

  @Test
  void podIsHealthyAndHasNoProblemWithTheHostsNetdevs() {
    assertThat(doctor("--simulate=pod").status()).isEqualTo(0);
    assertThat(Outcome.ofRdmamap("lanes", "--simulate=pod", "--json").json().path("problems"))
        .isEmpty();
  }

  @Test
  void aProblemIsReportedOnce() {
    try (FakeHost fake =
        FakeHost.builder().mlx5("a").file("/sys/class/infiniband/a/ports/1/rate", "x").build()) {
      fake.exportTo(folder.resolve("host"));
    }
    assertThat(doctor("--root=" + folder.resolve("host"), "--json").json().path("problems"))
        .hasSize(1);
  }

  @Test
  void couldNotRunIsUnknown() {
    assertThat(doctor("--root=" + folder.resolve("absent")).status()).isEqualTo(3);
  }

  @Test
  void kernelLog() throws IOException {
    Path log = folder.resolve("dmesg");
    String[] args = {"--simulate=laptop", "--json", "--kernel-log=" + log};
    assertThat(doctor(args).status()).isEqualTo(3);
    assertThat(doctor(args).out()).contains("no such file");
    Files.writeString(log, "");
    assertThat(doctor(args).json().path("skipped").findValuesAsText("rule")).contains("cq-overrun");

    Files.writeString(log, "[ 5.000001] rxe0: cq#2 rxe_cq_post: queue full\n");
    JsonNode report = Outcome.parse(doctor(args).out());
    assertThat(report.path("verdict").asText()).isEqualTo("DEGRADED");
    JsonNode finding = getOnlyElement(report.path("findings"));
    assertThat(
            finding.path("rule").asText()
                + " "
                + finding.path("device").asText()
                + " "
                + finding.path("port"))
        .isEqualTo("cq-overrun rxe0 null");
  }

  @Test
  void otherModulesRulesAreWiredIn() {
    try (var fake = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").build();
        var unused = RdmaDevices.override(fake.follow(Ticker.systemTicker()).host())) {
      FakeLanes.on(fake).netdev("eth0").pauseStorm(Direction.RX, 3, 0.5);
      FakeConnections.on(fake)
          .connect(fake.port("mlx5_0", 1), Owner.process(7, "job"), "192.0.2.1:1", "192.0.2.2:2")
          .breakQueuePair();
      JsonNode report = Outcome.parse(doctor("--json", "--interval=300ms").out());
      assertThat(report.path("findings").findValuesAsText("rule"))
          .containsExactly("pause-storm", "qp-errors");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mlx5-cx8-xdr, HEALTHY",
    "mlx5-cx7-roce, HEALTHY",
    "bnxt-57504, HEALTHY",
    "rxe-vm, HEALTHY",
    "pcp-sparse, UNKNOWN",
    "pcp-cm, UNKNOWN"
  })
  void publishedTrees(String name, String verdict) {
    Path root = Shared.unpack("captures/sysfs/" + name + ".tar.gz", folder);
    assertThat(doctor("--root=" + root, "--interval=1ms").out()).startsWith(verdict);
  }
}
