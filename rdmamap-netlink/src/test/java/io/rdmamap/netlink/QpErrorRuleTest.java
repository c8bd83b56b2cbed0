package io.rdmamap.netlink;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.netlink.FakeConnection;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QpErrorRuleTest {
  private static final Owner APP = Owner.process(40, "app");

  private final FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
  private final FakeConnections connections = FakeConnections.on(fake);
  private HealthPolicy.Builder policy = HealthPolicy.builder().add(RdmaNetlink.qpErrorRule());

  @AfterEach
  void close() {
    fake.close();
  }

  private FakeConnection connect(String device) {
    return connections.connect(fake.port(device, 1), APP, "192.0.2.1:1", "192.0.2.2:2");
  }

  private Evidence look() {
    return fake.host().evidence(policy.build());
  }

  private List<Finding> judge(Evidence evidence) {
    return policy.build().judge(evidence).findingsOfRule("qp-errors");
  }

  @Test
  void aNewErrorIsANoteUnlessTheSiteSaysOtherwise() {
    FakeConnection one = connect("mlx5_1");
    Evidence before = look();
    assertThat(judge(before)).isEmpty();
    one.breakQueuePair();
    assertThat(getOnlyElement(judge(look().since(before))).severity()).isEqualTo(Severity.NOTE);

    policy.severity("qp-errors", Severity.DEGRADED);
    Finding finding = getOnlyElement(judge(look().since(before)));
    assertThat(finding.toString())
        .isEqualTo("DEGRADED qp-errors mlx5_1/1: 1 queue pair fell into error: QP 18 of 40/app");
    assertThat(finding.value()).hasValue("1 queue pair");
    assertThat(finding.limit()).hasValue("0 in the interval");
    assertThat(finding.advice().get()).contains("rdmamap queues");
    assertThat(policy.build().judge(look().since(before)).verdict()).isEqualTo(Verdict.DEGRADED);
  }

  @Test
  void anOldErrorIsOnlyANote() {
    for (int i = 0; i < 5; i++) {
      connect("mlx5_0").breakQueuePair();
    }
    for (Evidence evidence : List.of(look(), look().since(look()))) {
      assertThat(getOnlyElement(judge(evidence)).toString())
          .matches("NOTE qp-errors mlx5_0/1: 5 queue pairs in error: .* and 2 more");
    }
  }

  @Test
  void anOrderlyDisconnectIsNoError() {
    FakeConnection one = connect("mlx5_0");
    Evidence before = look();
    one.disconnect();
    assertThat(judge(look().since(before))).isEmpty();
  }

  @Test
  void theLimitAndTheScopeApply() {
    Evidence before = look();
    connect("mlx5_0").breakQueuePair();
    policy = policy.add(RdmaNetlink.qpErrorRule(1));
    assertThat(getOnlyElement(judge(look().since(before))).severity()).isEqualTo(Severity.NOTE);
    connect("mlx5_0").breakQueuePair();
    assertThat(getOnlyElement(judge(look().since(before))).severity()).isEqualTo(Severity.DEGRADED);
    policy = policy.scope(DeviceFilter.except("mlx5_0"));
    assertThat(judge(look().since(before))).isEmpty();
  }

  @Test
  void aBrokenManagementQueuePairNeedsNoInterval() {
    connections.add(
        new QueuePair(
            "mlx5_0",
            OptionalInt.of(1),
            1,
            QpType.GSI,
            QpState.SQE,
            OptionalInt.empty(),
            OptionalLong.empty(),
            OptionalLong.empty(),
            OptionalLong.empty(),
            Owner.unknown()));
    assertThat(getOnlyElement(judge(look())).severity()).isEqualTo(Severity.DEGRADED);
  }

  @Test
  void missingInputIsSaidAndNeverTakenForNoErrors() {
    assertThat(getOnlyElement(judge(Evidence.of(fake.host().inventory()))).severity())
        .isEqualTo(Severity.SKIPPED);

    connect("mlx5_0").breakQueuePair();
    connections.fail("mlx5_0");
    Evidence blind = look();
    assertThat(getOnlyElement(judge(blind)).toString())
        .startsWith(
            "SKIPPED qp-errors mlx5_0: the queue pairs were not read: the kernel answered EIO");
    connections.heal("mlx5_0");
    assertThat(getOnlyElement(judge(look().since(blind))).severity()).isEqualTo(Severity.NOTE);

    NetlinkSource refusing =
        () -> {
          throw new IOException("EPERM");
        };
    var host = fake.host().toBuilder().source(NetlinkSource.class, refusing).build();
    assertThat(getOnlyElement(judge(host.evidence(policy.build()))).message())
        .endsWith("cannot open a socket: EPERM");
  }
}
