package io.rdmamap.it.kernel;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.support.Await.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.GidEntry;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.queue.Admission;
import io.rdmamap.queue.CqLedger;
import io.rdmamap.queue.CqOverrun;
import io.rdmamap.queue.KernelLog;
import io.rdmamap.queue.SendLedger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real queues on rxe: overrunning one, keeping within one, and breaking one. */
class QueuesKernelTest {
  private static final int CQ_DEPTH = 7;
  private static final int SEND_DEPTH = 32;

  private final RdmaHost host = RdmaDevices.host();
  private LoopbackQueuePair pair;

  @BeforeEach
  void connect() {
    Caller.ROOT.sh("dmesg --clear");
    GidEntry ipv4 =
        host.device("rxe1").get().ports().get(0).gids().stream()
            .filter(g -> g.gid().isIpv4Mapped())
            .findFirst()
            .get();
    pair = new LoopbackQueuePair("rxe1", ipv4, CQ_DEPTH, SEND_DEPTH);
  }

  @AfterEach
  void close() {
    pair.close();
  }

  private List<CqOverrun> overruns(String dmesg) {
    return KernelLog.cqOverruns(Caller.ROOT.sh(dmesg), host.devices());
  }

  private int nextStatus() {
    int[] status = new int[1];
    await("a completion", () -> (status[0] = pair.poll().orElse(-1)) >= 0);
    return status[0];
  }

  @Test
  void anOverrunIsRecognisedInEveryFormOfTheLog() {
    assumeTrue(
        !System.getProperty("os.version").startsWith("6.1."), "Linux 6.1 logs nothing for it");
    assertThat(overruns("dmesg")).isEmpty();
    for (int i = 0; i < SEND_DEPTH; i++) {
      pair.post(true);
    }
    await("the overrun", () -> !overruns("dmesg").isEmpty());

    for (String options :
        List.of(
            "",
            "--ctime",
            "--raw",
            "--decode",
            "--notime",
            "--color=always",
            "--json",
            "--time-format=iso")) {
      List<CqOverrun> found = overruns("dmesg " + options);
      assertWithMessage("dmesg %s", options)
          .that(found.stream().map(o -> o.driver() + " " + o.device().orElse("-")).distinct())
          .containsExactly("rxe rxe1");
    }
    assertThat(overruns("dmesg").get(0).uptime()).isPresent();
  }

  @Test
  void workThatTheLedgerAdmitsAllCompletesWithNoOverrun() {
    CqLedger cq = CqLedger.create("cq", pair.cqDepth());
    SendLedger sends = cq.sendQueue("qp", SEND_DEPTH);
    var random = new Random(7);
    int posted = 0;
    int ended = 0;
    while (ended < 200) {
      boolean signalled =
          posted == 199 || random.nextBoolean() || sends.check(1, false) == Admission.MUST_SIGNAL;
      if (posted < 200 && sends.tryPost(signalled).isOk()) {
        pair.post(signalled);
        posted++;
      } else {
        assertThat(nextStatus()).isEqualTo(0);
        ended += sends.completed();
      }
    }
    assertThat(pair.poll()).isEmpty();
    assertThat(cq.highWaterMark()).isEqualTo(CQ_DEPTH);
    assertThat(sends.refusals()).isGreaterThan(0);
    assertThat(overruns("dmesg")).isEmpty();
  }

  /** Why the ledger reserves an entry for a send that asks for no completion. */
  @Test
  void unsignalledSendsAreFlushedIntoTheCq() {
    pair.moveToError();
    for (int i = 0; i < 3; i++) {
      pair.post(false);
    }
    int flushed = 5; // IBV_WC_WR_FLUSH_ERR
    assertThat(List.of(nextStatus(), nextStatus(), nextStatus()))
        .containsExactly(flushed, flushed, flushed);
  }

  @Test
  void theHealthRuleSeesAQueuePairFail() {
    try (var netlink = RdmaNetlink.open(host)) {
      Owner self = Owner.process((int) ProcessHandle.current().pid(), "java");
      assertThat(
              netlink.completionQueues().entries().stream()
                  .filter(cq -> cq.owner().wholeProcess().equals(self))
                  .map(CompletionQueue::depth))
          .containsExactly(pair.cqDepth());

      HealthPolicy policy = HealthPolicy.builder().add(RdmaNetlink.qpErrorRule(0)).build();
      Evidence before = host.evidence(policy);
      pair.moveToError();
      Evidence after = host.evidence(policy).since(before);

      assertThat(getOnlyElement(policy.judge(after).findingsOfRule("qp-errors")).toString())
          .isEqualTo(
              "DEGRADED qp-errors rxe1/1: 1 queue pair fell into error: QP "
                  + pair.number()
                  + " of "
                  + self);
    }
  }
}
