package io.rdmamap.netlink.qos;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Lists;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Severity;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.qos.NetdevQos.GlobalPause;
import io.rdmamap.qos.NetdevQos.Trust;
import io.rdmamap.support.Hosts;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.qos.FakeQos;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each rule has hosts that trip it, and near misses. All have four rails, on eth0 to eth3. */
class QosRulesTest {
  private static final List<String> NAMES = Lists.transform(QosRules.standard(), HealthRule::name);

  private final FakeHost fake = Hosts.roceRails(4).build();
  private final FakeQos qos = FakeQos.on(fake);

  @AfterEach
  void close() {
    fake.close();
  }

  private void everywhere(Consumer<NetdevQos.Builder> change) {
    fake.netdevs().forEach(netdev -> qos.change(netdev.name(), change));
  }

  private void cmClass(int value) {
    fake.devices().forEach(device -> qos.cmTrafficClass(device.port(1), value));
  }

  private static List<Finding> findings(FakeHost host, HealthPolicy policy) {
    return policy.examine(host.host()).findings().stream()
        .filter(finding -> NAMES.contains(finding.rule()))
        .toList();
  }

  private List<Finding> findings(String rule) {
    return findings(fake, HealthPolicy.installed()).stream()
        .filter(finding -> finding.rule().equals(rule))
        .toList();
  }

  private List<Severity> severities(String rule) {
    return findings(rule).stream().map(Finding::severity).distinct().toList();
  }

  /** As {@code rail-qos mlx5_2/1}. */
  private static List<String> faults(FakeHost host) {
    return findings(host, HealthPolicy.installed()).stream()
        .filter(finding -> finding.severity().compareTo(Severity.NOTE) > 0)
        .map(finding -> finding.rule() + " " + finding.portId().map(PortId::toString).orElse(""))
        .toList();
  }

  @ParameterizedTest
  @EnumSource
  void noPresetHasAFault(HostPreset preset) {
    try (FakeHost host = FakeHost.of(preset)) {
      assertThat(faults(host)).isEmpty();
    }
  }

  @Test
  void aLosslessHostAndAPlainLossyOneHaveNoFinding() {
    cmClass(106);
    fake.netdevs().forEach(netdev -> qos.ecn(netdev.name(), 3));
    assertThat(findings(fake, HealthPolicy.installed())).isEmpty();

    everywhere(lossy -> lossy.pfcPriorities(Set.of()).globalPause(GlobalPause.BOTH));
    fake.netdevs().forEach(netdev -> qos.ecn(netdev.name()));
    assertThat(findings(fake, HealthPolicy.installed())).isEmpty();
  }

  @Test
  void oneRailDiffers() {
    qos.change("eth2", odd -> odd.pfcPriorities(Set.of(3, 4)).trust(Trust.PCP));
    assertThat(faults(fake)).containsExactly("rail-qos mlx5_2/1", "roce-priority mlx5_2/1");
    assertThat(getOnlyElement(findings("rail-qos")).message())
        .contains("PFC priorities 3,4, against 3 on eth0, eth1, eth3; trust PCP, against DSCP");
  }

  @Test
  void oneRailLacksTheForcedClass() {
    fake.devices().forEach(device -> qos.forceTrafficClass(device.port(1), 106));
    assertThat(faults(fake)).isEmpty();
    fake.file("/sys/class/infiniband/mlx5_1/tc/1/traffic_class", "");
    assertThat(faults(fake)).containsExactly("rail-qos mlx5_1/1");
  }

  @Test
  void whatIsUnknownOrNeedNotAgreeIsNoDifference() {
    qos.fail("eth0", Problem.Kind.FAILED)
        .change("eth1", longer -> longer.pfcDelay(30))
        .cmTrafficClass(fake.port("mlx5_2", 1), 106);
    assertThat(faults(fake)).isEmpty();
    assertThat(getOnlyElement(findings("rail-qos")).toString())
        .isEqualTo("SKIPPED rail-qos: on mlx5_0/1, no setting can be compared");
  }

  @Test
  void ofTwoRailsNeitherIsTheUsualOne() {
    try (FakeHost two = Hosts.roceRails(2).build()) {
      FakeQos.on(two).change("eth1", odd -> odd.pfcPriorities(Set.of()));
      assertThat(faults(two)).containsExactly("rail-qos mlx5_0/1", "rail-qos mlx5_1/1");
    }
  }

  @Test
  void aSlowerPortIsNoRailButItsBondMustAgreeWithItself() {
    try (FakeHost node = FakeHost.of(HostPreset.GPU_NODE)) {
      FakeQos.on(node).change("eth1", odd -> odd.pfcPriorities(Set.of()));
      assertThat(faults(node)).contains("rail-qos mlx5_bond_0/1");
    }
    try (FakeHost mixed =
        Hosts.roceRails(2)
            .device(DeviceProfile.MLX4_ROCE, "mlx4_0", slow -> slow.netdevs("eth8", "eth9"))
            .build()) {
      FakeQos.on(mixed).set(NetdevQos.builder("eth8").pfcPriorities(Set.of()).build());
      assertThat(faults(mixed)).isEmpty();
    }
  }

  @Test
  void roceMissesTheLosslessPriorityByOneDscp() {
    cmClass(127);
    assertThat(findings("roce-priority")).isEmpty();
    cmClass(128);
    assertThat(severities("roce-priority")).containsExactly(Severity.DEGRADED);
    Finding first = findings("roce-priority").get(0);
    assertThat(first.message()).contains("class 128, so DSCP 32, so priority 4, which has no PFC");
    assertThat(first.advice().orElseThrow()).contains("dcb app replace dev eth0 dscp-prio 32:3");
  }

  @Test
  void aForcedClassWinsOverRdmaCmAndTheProgram() {
    cmClass(106);
    qos.forceTrafficClass(fake.port("mlx5_0", 1), 0);
    HealthPolicy.Builder job = HealthPolicy.builder();
    QosRules.forTrafficClass(106).forEach(job::add);
    assertThat(findings(fake, job.build()).toString()).contains("DEGRADED roce-priority mlx5_0/1");
    assertThat(faults(fake)).containsExactly("roce-priority mlx5_0/1");
  }

  @Test
  void aClassThatNobodySetIsNoFault() {
    assertThat(severities("roce-priority")).containsExactly(Severity.SKIPPED);
    cmClass(0);
    assertThat(severities("roce-priority")).containsExactly(Severity.NOTE);
  }

  @Test
  void noClassCanReachTheLosslessPriority() {
    everywhere(partial -> partial.dscpToPriority(Map.of(48, 6)));
    assertThat(severities("roce-priority")).containsExactly(Severity.SKIPPED);
    everywhere(whole -> whole.defaultPriority(0));
    assertThat(severities("roce-priority")).containsExactly(Severity.DEGRADED);
  }

  @Test
  void trustingPcpLosesTheDscpUnlessAVlanCarriesThePriority() {
    try (FakeHost server = FakeHost.of(HostPreset.ROCE_SERVER)) {
      for (String netdev : List.of("eth0", "eth1")) {
        FakeQos.on(server).change(netdev, pcp -> pcp.trust(Trust.PCP).dscpToPriority(Map.of()));
      }
      assertThat(faults(server)).containsExactly("roce-priority mlx5_1/1"); // eth0 has a VLAN
      server.fail("/sys/class/infiniband/mlx5_0/ports/1/gid_attrs/ndevs", Fault.PERMISSION_DENIED);
      assertThat(faults(server)).containsExactly("roce-priority mlx5_1/1");
    }
  }

  @Test
  void theApplicationTableMayGiveRoceItsPriority() {
    everywhere(broadcom -> broadcom.rocePriority(3));
    assertThat(findings("roce-priority")).isEmpty();
    everywhere(broadcom -> broadcom.rocePriority(5));
    assertThat(severities("roce-priority")).containsExactly(Severity.DEGRADED);
  }

  @Test
  void anUnreadableForcedClassIsNotTakenForNone() {
    cmClass(8);
    fake.devices().forEach(device -> qos.forceTrafficClass(device.port(1), 106));
    fake.fail("/sys/class/infiniband/mlx5_0/tc/1/traffic_class", Fault.PERMISSION_DENIED);
    fake.fail("/sys/class/infiniband/mlx5_1/tc", Fault.PERMISSION_DENIED);
    fake.file("/sys/class/infiniband/mlx5_2/tc/1/traffic_class", "Global tclass=999\n");
    assertThat(faults(fake)).isEmpty();
    assertThat(getOnlyElement(findings("roce-priority")).message())
        .startsWith("on mlx5_0/1, mlx5_1/1, mlx5_2/1, ");
  }

  @Test
  void globalPauseAndPfcAreBothOn() {
    assertThat(findings("pause-and-pfc")).isEmpty();
    everywhere(both -> both.globalPause(GlobalPause.RX));
    assertThat(severities("pause-and-pfc")).containsExactly(Severity.DEGRADED);
    everywhere(pause -> pause.pfcPriorities(Set.of()));
    assertThat(findings("pause-and-pfc")).isEmpty();
  }

  @Test
  void ecnIsOffWhereRoceIsLossless() {
    assertThat(severities("ecn-off")).containsExactly(Severity.SKIPPED);
    cmClass(106);
    everywhere(two -> two.pfcPriorities(Set.of(3, 4)));
    fake.netdevs().forEach(netdev -> qos.ecn(netdev.name(), 3));
    assertThat(findings("ecn-off")).isEmpty();

    qos.ecn("eth1", 3, 4);
    fake.file("/sys/class/net/eth1/ecn/roce_rp/enable/3", "0\n");
    Finding finding = getOnlyElement(findings("ecn-off"));
    assertThat(finding.severity()).isEqualTo(Severity.DEGRADED);
    assertThat(finding.advice()).hasValue("run: echo 1 >/sys/class/net/eth1/ecn/roce_rp/enable/3");

    fake.fail("/sys/class/net/eth1/ecn/roce_rp/enable/3", Fault.PERMISSION_DENIED);
    assertThat(severities("ecn-off")).containsExactly(Severity.SKIPPED);
  }

  @Test
  void aNameInAdviceStaysOneWord() {
    try (FakeHost odd = FakeHost.builder().mlx5Roce("mlx5_0", "a;b").build()) {
      FakeQos.on(odd).change("a;b", both -> both.globalPause(GlobalPause.BOTH));
      assertThat(findings(odd, HealthPolicy.installed()).stream().flatMap(f -> f.advice().stream()))
          .containsExactly(
              "keep one of them; for PFC, run: ethtool -A 'a;b' autoneg off rx off tx off");
    }
  }

  @Test
  void withPcpAndNoVlanNoClassIsLossless() {
    everywhere(pcp -> pcp.trust(Trust.PCP).dscpToPriority(Map.of()));
    assertThat(severities("roce-priority")).containsExactly(Severity.DEGRADED);
    assertThat(findings("roce-priority").get(0).message()).contains("trusts PCP, but has no VLAN");
    everywhere(zero -> zero.pfcPriorities(Set.of(0, 3)));
    assertThat(severities("roce-priority")).containsExactly(Severity.SKIPPED);
    everywhere(fallback -> fallback.pfcPriorities(Set.of(3)).defaultPriority(3));
    assertThat(severities("roce-priority")).containsExactly(Severity.SKIPPED);
  }

  @Test
  void aVlanAVfOrAnotherDriverMayStillReachTheLosslessPriority() {
    try (FakeHost host =
        Hosts.roceRails(3)
            .vlan("eth0", 7)
            .addresses("eth0.7", "192.0.2.77")
            .device(DeviceProfile.MLX5_VF, "vf", d -> d.parent("mlx5_1"))
            .device(DeviceProfile.BNXT_RE, "bnxt_re0", d -> d.netdevs("eth3"))
            .build()) {
      for (String netdev : List.of("eth0", "eth1", "eth2", "eth3")) {
        FakeQos.on(host)
            .set(NetdevQos.builder(netdev).pfcPriorities(Set.of(3)).trust(Trust.PCP).build());
      }
      assertThat(faults(host)).containsExactly("roce-priority mlx5_2/1");
    }
  }

  @Test
  void rdmaCmsDefaultClassDoesNotHideThatEcnIsOff() {
    cmClass(0);
    fake.netdevs().forEach(netdev -> qos.ecn(netdev.name(), 3));
    assertThat(findings("ecn-off")).isEmpty();
    qos.ecn("eth1");
    assertThat(getOnlyElement(findings("ecn-off")).toString())
        .startsWith("DEGRADED ecn-off mlx5_1/1");
    cmClass(32); // chosen, and lossy
    assertThat(findings("ecn-off")).isEmpty();
  }

  @Test
  void oneRailLacksTheEntryForRoce() {
    List.of("eth0", "eth1", "eth3").forEach(name -> qos.change(name, app -> app.rocePriority(3)));
    assertThat(faults(fake)).containsExactly("rail-qos mlx5_2/1");
    assertThat(getOnlyElement(findings("rail-qos")).message())
        .endsWith("RoCE priority none, against 3 on eth0, eth1, eth3");
    qos.fail("eth2", Problem.Kind.FAILED);
    assertThat(faults(fake)).isEmpty();
  }
}
