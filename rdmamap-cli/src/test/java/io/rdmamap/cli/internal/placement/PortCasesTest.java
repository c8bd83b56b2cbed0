package io.rdmamap.cli.internal.placement;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.PORT;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Totals;
import io.rdmamap.device.Bond;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.placement.Rails;
import io.rdmamap.placement.Topology;
import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Trees composed from driver source and bug reports, through the library and the command. */
@Tag("slow")
class PortCasesTest {
  @TempDir Path root;

  private RdmaHost open(String name) {
    return RdmaHost.at(Shared.unpack("cases/" + name + ".tar.gz", root));
  }

  private Outcome run(String command) {
    return Outcome.ofRdmamap((command + " --json --root=" + root).split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "switchdev, REPRESENTOR REPRESENTOR REPRESENTOR UPLINK",
    "smi, PHYSICAL PLANE PLANE PLANE PLANE",
    "nvswitch-ports, PHYSICAL PHYSICAL INTERNAL INTERNAL INTERNAL INTERNAL",
    "bond-member-down, BOND",
    "bnxt-renames, PHYSICAL VIRTUAL_FUNCTION"
  })
  void roles(String name, String roles) {
    List<RdmaPort> ports = open(name).inventory().ports();
    assertThat(ports.stream().map(port -> port.role().name()).collect(joining(" ")))
        .isEqualTo(roles);
    assertThat(String.join(" ", run("list").json().findValuesAsText("role"))).isEqualTo(roles);
  }

  @ParameterizedTest
  @ValueSource(strings = {"switchdev", "smi"})
  void oneLinkCountsOnceInEveryScope(String name) {
    RdmaHost host = open(name);
    for (Scope scope : Scope.values()) {
      Totals<Reading> totals = getOnlyElement(host.counters().totals(scope));
      assertThat(totals.traffic().rxBytes().value()).isEqualTo(Reading.of(4000));
      assertThat(totals.traffic().rxBytes().isComplete()).isTrue();
      assertThat(totals.counter(PORT, "link_downed").orElseThrow().value())
          .isEqualTo(Reading.of(1));
    }
    assertThat(run("counters --total=host").json().path("totals").findPath("rxBytes").toString())
        .contains("4000");
  }

  @Test
  void switchdevNetdevs() {
    RdmaHost host = open("switchdev");
    assertThat(host.inventory().ports().stream().map(RdmaPort::netdevs).toList().toString())
        .isEqualTo("[[], [eth2r0], [eth2r1], [eth2]]");
    assertThat(host.portsOf("eth2")).containsExactly(new PortId("mlx5_0", 4));
  }

  @Test
  void planesKeepTheirNodes() {
    assertThat(open("smi").device("smi0").orElseThrow().charDevices()).hasSize(8);
  }

  @ParameterizedTest
  @CsvSource({
    "switchdev, 1, HEALTHY",
    "switchdev, 2, FAILED",
    "switchdev, 3, FAILED",
    "smi, 1, HEALTHY",
    "smi, 2, FAILED",
    "nvswitch-ports, 1, HEALTHY",
    "nvswitch-ports, 2, FAILED",
    "dead-rail, 2, FAILED",
    "slow-port, 1, HEALTHY",
    "slow-port, 2, FAILED",
    "sixteen-ports, 15, HEALTHY",
    "sixteen-ports, 16, FAILED",
    "four-planes, 32, FAILED",
    "no-uverbs, 2, FAILED"
  })
  void expectedPorts(String name, int count, Verdict verdict) {
    RdmaHost host = open(name);
    assertThat(HealthPolicy.builder().expectActivePorts(count).build().examine(host).verdict())
        .isEqualTo(verdict);
    JsonNode report = Outcome.parse(run("doctor --expect-ports=" + count).out());
    assertThat(report.path("verdict").asText()).isEqualTo(verdict.name());
  }

  @ParameterizedTest
  @CsvSource({
    "slow-port, mlx5_0/1 mlx5_0/1",
    "dead-rail, mlx5_3/1 mlx5_3/1",
    "pod-one-node, mlx5_1/1",
    "console-chip, mlx5_0/1 mlx5_1/1",
    "switchdev, ''"
  })
  void gpusGetRails(String name, String ports) {
    RdmaHost host = open(name);
    assertThat(
            Topology.ofRails(Rails.of(host.devices())).assign(host.gpus()).values().stream()
                .map(PortId::toString)
                .collect(joining(" ")))
        .isEqualTo(ports);
    assertThat(
            run("topology").json().findValues("assigned").stream()
                .map(assigned -> assigned.path(0).asText())
                .collect(joining(" ")))
        .isEqualTo(ports);
  }

  @ParameterizedTest
  @CsvSource({
    "--device=mlx5_1, =mlx5_1:1",
    "'--nccl-ib-hca=mlx5_0,mlx5_1', '=mlx5_0:1,mlx5_1:1'",
    "--nccl-ib-hca=mlx5, =mlx5_0:1",
    "--min-rate=25, '=mlx5_0:1,mlx5_1:1'",
    "--min-rate=26G, =mlx5_0:1",
    "--link-layer=ib, null"
  })
  void filterOverridesTheGuess(String option, String value) {
    open("slow-port");
    assertThat(run("topology " + option).json().path("ncclIbHca").asText()).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource({"sixteen-ports, mlx5_6/1", "four-planes, roce_r2/6", "dead-rail, mlx5_0/1"})
  void oneDeadRailDegrades(String name, String rail) {
    Finding reason = getOnlyElement(HealthPolicy.standard().examine(open(name)).reasons());

    assertThat(reason.toString()).startsWith("DEGRADED port-state " + rail);
  }

  @Test
  void aGpuGetsBothPortsOfOneCard() {
    RdmaHost host = open("two-port-cards");

    assertThat(Topology.ofRails(host.rails()).assign(host.gpus()).get(PciAddress.parse("0b:00.0")))
        .containsExactly(new PortId("mlx5_5", 1), new PortId("mlx5_6", 1));
  }

  @Test
  void aGpuOnThePackageIsNoFault() {
    open("on-package-gpu");

    Outcome doctor = run("doctor --kernel-log=" + Shared.path("cases/on-package-gpu.log"));

    assertThat(doctor.json().path("verdict").asText()).isEqualTo("HEALTHY");
  }

  @Test
  void selfAssignedAddress() {
    assertThat(open("self-assigned").endpoints().first().orElseThrow().gidIndex()).isEqualTo(5);
    assertThat(run("endpoints").json().findValuesAsText("gidIndex")).containsExactly("5");
  }

  @Test
  void adapters() {
    assertThat(open("adapters").counters().totals(Scope.ADAPTER).stream().map(Totals::name))
        .containsExactly("bnxt_re0", "hfi1_0", "hfi1_1");
    assertThat(run("counters --total=adapter").json().path("totals")).hasSize(3);
  }

  @Test
  void bondWithAMemberDown() {
    RdmaPort port = getOnlyElement(open("bond-member-down").inventory().ports());
    assertThat(port.bond().orElseThrow().members().stream().map(Bond.Member::state))
        .containsExactly(Bond.MemberState.ACTIVE, Bond.MemberState.DOWN)
        .inOrder();
    assertThat(port.capacity()).hasValue(200_000_000_000L);
    assertThat(Outcome.ofRdmamap("list", "--long", "--root=" + root).text())
        .contains("bond0 (802.3ad): p0 active, p1 down");
  }
}
