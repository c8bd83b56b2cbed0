package io.rdmamap.netlink.cable;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.health.Severity.DEGRADED;
import static io.rdmamap.health.Severity.FAILED;
import static io.rdmamap.health.Severity.NOTE;
import static io.rdmamap.support.ModuleImage.osfp;
import static io.rdmamap.support.ModuleImage.qsfp28;

import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.support.ModuleImage;
import io.rdmamap.support.Shared;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.cable.FakeCable;
import io.rdmamap.testkit.cable.FakeCables;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CableRulesTest {
  private final FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
  private final FakeCables cables = FakeCables.on(fake);
  private final FakeCable cable = cables.cable("eth0");

  @AfterEach
  void close() {
    fake.close();
  }

  /** Returns the findings of an interval, during which something may happen. */
  private static List<Finding> across(FakeHost fake, Runnable meanwhile) {
    HealthPolicy policy = HealthPolicy.installed();
    Evidence before = policy.gather(fake.host());
    meanwhile.run();
    fake.advance(Duration.ofSeconds(10));
    return policy.judge(policy.gather(fake.host()).since(before)).findings().stream()
        .filter(finding -> finding.severity() != Severity.SKIPPED)
        .toList();
  }

  private List<Finding> findings() {
    return across(fake, () -> {});
  }

  private static void assertOnly(
      List<Finding> findings, String rule, Severity severity, String... words) {
    assertThat(findings.stream().map(each -> each.severity() + " " + each.rule()))
        .containsExactly(severity + " " + rule);
    assertThat(findings.get(0).portId()).hasValue(new PortId("mlx5_0", 1));
    assertThat(findings.get(0).advice()).isPresent();
    for (String word : words) {
      assertThat(findings.get(0).message()).contains(word);
    }
  }

  @Test
  void aNoisyLane() {
    assertThat(findings()).isEmpty();
    cable.noise(2, 9e-6);
    assertThat(findings()).isEmpty();
    cable.noise(2, 2e-5);
    assertOnly(findings(), "bit-error-ratio", DEGRADED, "2.0e-5 on lane 2", "serial SIM");
    cable.noise(2, 2e-3);
    assertOnly(findings(), "bit-error-ratio", FAILED, "is 5.0e-4");
  }

  @Test
  void lostBlocksCountOnlyIfTheyAreNewAndTheLinkStayedUp() {
    assertOnly(
        across(fake, () -> cable.loseBlocks(3)),
        "fec-uncorrectable",
        DEGRADED,
        "3 uncorrectable blocks",
        "serial SIM");
    assertThat(findings()).isEmpty();
    List<Finding> flapped =
        across(
            fake,
            () -> {
              fake.port("mlx5_0", 1).flap();
              cable.loseBlocks(900).noise(1, 0.01);
            });
    assertThat(flapped.stream().map(Finding::rule))
        .containsNoneOf("fec-uncorrectable", "bit-error-ratio");
  }

  @Test
  void aDimmingOptic() {
    cable.fade(4, 1);
    fake.advance(Duration.ofHours(6));
    assertThat(findings()).isEmpty();
    fake.advance(Duration.ofHours(3));
    assertOnly(
        findings(), "module-light", DEGRADED, "lane 4 receives", "low warning", "serial SIM");
    fake.advance(Duration.ofHours(3));
    assertOnly(findings(), "module-light", DEGRADED, "low alarm");
    cable.dim(4, 40);
    assertOnly(findings(), "module-light", DEGRADED, "lane 4 receives no light");
  }

  @Test
  void aDeadLaserAndADarkLaneWithoutLimits() {
    cable.module(qsfp28().words(44, 0).words(52, 0).raw());
    assertThat(findings().get(0).message()).contains("lane 2 sends -40.00 dBm");
    cable.module(qsfp28().words(38, 1).fill(512, 640, 0).raw());
    assertOnly(
        findings(), "module-light", DEGRADED, "lane 3 receives no light", "SN0987654321XYZW");
  }

  @Test
  void copperUnusedLanesAndLimitsOfZeroAreNoFault() {
    for (ModuleImage sound :
        List.of(
            qsfp28().bytes(147, 0xa0).fill(34, 58, 0),
            qsfp28().fill(512, 640, 0),
            qsfp28().bytes(86, 0x0c).words(38, 0, 0),
            osfp())) {
      cable.module(sound.raw());
      assertThat(findings()).isEmpty();
    }
    cable.module(qsfp28().words(38, 1, 1).raw());
    fake.file("/sys/class/net/eth0/speed", "50000\n");
    assertThat(findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {40_000, 50_000})
  void aLaneThatReceivesLightIsJudgedWhateverTheSpeed(int megabits) {
    fake.file("/sys/class/net/eth0/speed", megabits + "\n");
    cable.module(qsfp28().words(40, 200).raw());
    assertOnly(findings(), "module-light", DEGRADED, "lane 4 receives");

    cable.module(qsfp28().words(40, 1).raw());
    assertThat(findings()).hasSize(megabits == 40_000 ? 1 : 0);
  }

  @Test
  void aSparePortIsNotJudged() {
    try (FakeHost host =
        FakeHost.builder()
            .device(DeviceProfile.MLX5_ROCE, "mlx5_0", d -> d.netdevs("eth0"))
            .device(
                DeviceProfile.MLX5_ROCE,
                "mlx5_1",
                d -> d.netdevs("eth1").sameAdapterAs("mlx5_0").portDown(1))
            .build()) {
      FakeCable spare = FakeCables.on(host).cable("eth1").downReason("no cable");
      spare.failModule(Problem.Kind.FAILED);
      assertThat(across(host, () -> {}).stream().filter(each -> each.severity() != NOTE)).isEmpty();
      assertThat(CableReader.of(host.host()).read().problems()).isEmpty();
      spare.module(qsfp28().fill(34, 42, 0).raw());
      assertThat(across(host, () -> {}).stream().filter(each -> each.severity() != NOTE)).isEmpty();
    }
  }

  @Test
  void thePublishedSoundModuleIsALittleBrightAndTheDarkOneIsAFault() throws IOException {
    cable.module(Files.readAllBytes(Shared.path("captures/modules/oom-qsfp.bin")));
    assertOnly(findings(), "module-light", NOTE, "lane 2 sends", "high warning");
    cable.module(Files.readAllBytes(Shared.path("captures/modules/oom-qsfp28.bin")));
    assertOnly(findings(), "module-light", DEGRADED, "lanes 1, 2, 3, 4 receive no light");
  }

  @Test
  void heat() {
    cable.celsius(76);
    assertOnly(findings(), "temperature", DEGRADED, "76.0 C", "high alarm of 75.0 C", "serial SIM");
    cable.celsius(69);
    cables.chipCelsius("mlx5_0", 106);
    assertOnly(findings(), "temperature", DEGRADED, "asic", "105.0 C");
  }

  @Test
  void pcieErrorsCountWhenTheyRiseAndABridgeFailsEachDeviceBeneathIt() {
    assertOnly(
        across(fake, () -> cables.pcieErrors("mlx5_0", 34)),
        "pcie-errors",
        DEGRADED,
        "34 correctable errors",
        "BadTLP");
    assertThat(findings()).isEmpty();
    String bridge = "/sys/bus/pci/devices/0000:10:00.0/aer_dev_fatal";
    List<Finding> both = across(fake, () -> fake.file(bridge, "New Name 1\nTOTAL_ERR_FATAL 1\n"));
    assertOnly(both.subList(0, 1), "pcie-errors", FAILED, "0000:10:00.0", "New Name");
    assertThat(both.stream().map(each -> each.severity() + " " + each.device().orElseThrow()))
        .containsExactly("FAILED mlx5_0", "FAILED mlx5_1");
  }

  @Test
  void firmware() {
    assertOnly(
        across(fake, () -> cables.firmwareError("mlx5_0", true)),
        "firmware-health",
        DEGRADED,
        "recovered");
    assertThat(findings()).isEmpty();
    assertOnly(
        across(fake, () -> cables.firmwareError("mlx5_0", false)),
        "firmware-health",
        FAILED,
        "has not recovered");
    assertOnly(findings(), "firmware-health", FAILED, "earlier report");
    assertThat(HealthPolicy.installed().examine(fake.host()).verdict()).isEqualTo(Verdict.FAILED);
  }

  @Test
  void aDeadRailAndADeadBondMemberGainTheReason() {
    cable.downReason("bad signal integrity").dim(1, 50);
    fake.port("mlx5_0", 1).linkDown();
    String all = findings().toString();
    assertThat(all)
        .containsMatch("port-state mlx5_0/1: [^,]*the driver of eth0 says: bad signal integrity");
    assertThat(all).contains("lane 1 receives no light");
    try (FakeHost node = FakeHost.of(HostPreset.GPU_NODE)) {
      FakeCables.on(node).cable("eth1").downReason("no cable");
      node.netdev("eth1").carrier(false);
      assertThat(across(node, () -> {}).toString()).contains("the driver of eth1 says: no cable");
    }
  }

  @Test
  void withoutThePrivilegeTheOtherRulesStillJudge() {
    cable.failModule(Problem.Kind.DENIED).noise(1, 1e-4);
    assertOnly(findings(), "bit-error-ratio", DEGRADED, "lane 1");
    HealthPolicy strict = HealthPolicy.installed().toBuilder().require("module-light").build();
    assertThat(strict.examine(fake.host()).verdict()).isEqualTo(Verdict.UNKNOWN);
  }
}
