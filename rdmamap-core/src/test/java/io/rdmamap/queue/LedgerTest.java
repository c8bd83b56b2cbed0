package io.rdmamap.queue;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private final CqLedger cq = CqLedger.create("main", 7);

  @Test
  void aCompletionFreesTheUnsignalledSendsBeforeIt() {
    SendLedger sends = cq.sendQueue("a", 6);
    assertThat(sends.tryPost(3, true)).isEqualTo(Admission.OK);
    assertThat(sends.tryPost(2, true)).isEqualTo(Admission.OK);
    assertThat(sends.completed()).isEqualTo(3);
    assertThat(sends.completed()).isEqualTo(2);
    assertThat(cq.reserved()).isEqualTo(0);
    assertThat(sends.highWaterMark()).isEqualTo(5);
    assertThat(cq.highWaterMark()).isEqualTo(5);
  }

  @Test
  void aRefusalIsExplainedWithTheNumbersOfItsMoment() {
    SendLedger sends = cq.sendQueue("a", 32);
    ReceiveLedger receives = cq.receiveQueue("b", 32);
    receives.tryPost(4);
    sends.tryPost(3, true);
    assertThat(sends.check(1, true)).isEqualTo(Admission.CQ_FULL);
    assertThat(sends.lastRefusal()).isEmpty();

    assertThat(sends.tryPost(true)).isEqualTo(Admission.CQ_FULL);
    receives.completed(4);

    assertThat(sends.refusals()).isEqualTo(1);
    assertThat(sends.lastRefusal())
        .hasValue(
            "send queue a refused 1 more: the CQ could overrun. It had 3 of 32 slots in use; CQ main"
                + " had 7 of 7 entries reserved, 3 for this queue and 4 for others.");
  }

  @Test
  void othersCannotTakeTheEntryThatUnsignalledSendsNeedToEnd() {
    SendLedger sends = cq.sendQueue("a", 32);
    assertThat(sends.tryPost(7, false)).isEqualTo(Admission.MUST_SIGNAL);
    assertThat(sends.tryPost(6, false)).isEqualTo(Admission.OK);
    assertThat(cq.receiveQueue("b", 4).tryPost(1)).isEqualTo(Admission.CQ_FULL);
    assertThat(sends.tryPost(true)).isEqualTo(Admission.OK);
  }

  @Test
  void closingGivesTheEntriesBack() {
    SendLedger sends = cq.sendQueue("a", 4);
    sends.tryPost(2, false);
    sends.close();
    sends.close();
    assertThat(cq.reserved()).isEqualTo(0);
    assertThrows(IllegalStateException.class, () -> sends.tryPost(true));
  }

  @Test
  void impossibleReportsAreRejectedAndChangeNothing() {
    SendLedger sends = cq.sendQueue("a", 4);
    ReceiveLedger receives = cq.receiveQueue("a", 4);
    assertThrows(IllegalStateException.class, sends::failed);
    sends.tryPost(false);
    assertThrows(IllegalStateException.class, sends::completed);
    assertThrows(IllegalStateException.class, () -> sends.cancel(2));
    assertThrows(IllegalStateException.class, () -> receives.completed(1));
    assertThrows(IllegalArgumentException.class, () -> receives.completed(-1));
    assertThrows(IllegalArgumentException.class, () -> receives.tryPost(0));
    assertThrows(IllegalArgumentException.class, () -> cq.sendQueue("a", Integer.MAX_VALUE));
    assertThrows(IllegalArgumentException.class, () -> CqLedger.create("a", 0));
    assertThat(sends.tryPost(Integer.MAX_VALUE, false)).isEqualTo(Admission.SEND_QUEUE_FULL);
    assertThat(cq.reserved()).isEqualTo(2);
  }

  @Test
  void postingCompletingAndRefusingAllocateNothing() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    SendLedger sends = cq.sendQueue("a", 500);
    ReceiveLedger receives = cq.receiveQueue("a", 500);
    int rounds = 100_000;
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < rounds; i++) {
      sends.tryPost(3, true);
      sends.tryPost(400, true);
      receives.tryPost(2);
      sends.completed();
      receives.completed(2);
    }
    // Loading classes takes some bytes once; one object a round would take 16 a round.
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan((long) rounds);
    assertThat(sends.refusals()).isEqualTo(rounds);
  }

  @Test
  void threadsThatShareACqNeverOverfillIt() throws Exception {
    var inCq = new AtomicInteger();
    var peak = new AtomicInteger();
    var tasks = new ArrayList<Callable<Void>>();
    for (int t = 0; t < 6; t++) {
      SendLedger sends = cq.sendQueue("qp" + t, 8);
      tasks.add(
          () -> {
            for (int i = 0; i < 50_000; i++) {
              if (sends.tryPost(4, true).isOk()) {
                peak.accumulateAndGet(inCq.addAndGet(4), Math::max);
                inCq.addAndGet(-4);
                sends.completed();
              }
            }
            return null;
          });
    }
    var pool = Executors.newFixedThreadPool(tasks.size());
    try {
      for (var result : pool.invokeAll(tasks)) {
        result.get();
      }
    } finally {
      pool.shutdown();
    }
    assertThat(peak.get()).isEqualTo(4);
    assertThat(cq.reserved()).isEqualTo(0);
  }
}
