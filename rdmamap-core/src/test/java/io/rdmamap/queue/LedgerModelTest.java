package io.rdmamap.queue;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Runs the ledger beside a simulated adapter that executes, fails and flushes work at random. */
class LedgerModelTest {
  @Test
  void admittedWorkNeverOverflowsAndNothingThatFitsIsRefused() {
    Set<Admission> seen = EnumSet.noneOf(Admission.class);
    for (int seed = 0; seed < 400; seed++) {
      var adapter = new Adapter(seed, seen);
      for (int step = 0; step < 300; step++) {
        adapter.step();
      }
      adapter.flushEverything();
    }
    assertThat(seen).containsExactlyElementsIn(Admission.values());
  }

  private record Request(boolean signalled) {}

  private record Entry(Queue queue, Request request, boolean error) {}

  private static final class Queue {
    int depth;
    SendLedger sends;
    ReceiveLedger receives;
    boolean broken;

    /** Requests that hold a slot, and those of them that the adapter has not executed. */
    final Deque<Request> slots = new ArrayDeque<>();

    final Deque<Request> waiting = new ArrayDeque<>();

    boolean endsUnsignalled() {
      return !slots.isEmpty() && !slots.getLast().signalled();
    }
  }

  private static final class Adapter {
    final int seed;
    final Random random;
    final Set<Admission> seen;
    final CqLedger ledger;
    final List<Queue> queues = new ArrayList<>();
    final Deque<Entry> cq = new ArrayDeque<>();

    Adapter(int seed, Set<Admission> seen) {
      this.seed = seed;
      this.seen = seen;
      random = new Random(seed * 7919L);
      ledger = CqLedger.create("cq", 1 + random.nextInt(24));
      for (int i = random.nextInt(5); i >= 0; i--) {
        var queue = new Queue();
        queue.depth = 1 + random.nextInt(10);
        if (random.nextInt(3) == 0) {
          queue.receives = ledger.receiveQueue("q" + i, queue.depth);
        } else {
          queue.sends = ledger.sendQueue("q" + i, queue.depth);
        }
        queues.add(queue);
      }
    }

    void step() {
      Queue queue = queues.get(random.nextInt(queues.size()));
      int action = random.nextInt(100);
      if (action < 35) {
        post(queue);
      } else if (action < 75) {
        execute(queue);
      } else if (action < 98) {
        poll();
      } else if (!queue.broken) {
        queue.broken = true;
      } else {
        recover(queue);
      }
      for (Queue each : queues) {
        assertWithMessage("seed %s", seed).that(each.slots.size()).isAtMost(each.depth);
        if (!each.broken && each.endsUnsignalled()) {
          assertWithMessage("seed %s", seed).that(each.sends.check(1, true).isOk()).isTrue();
        }
      }
    }

    void post(Queue queue) {
      int count = 1 + random.nextInt(3);
      boolean signalled = queue.sends == null || random.nextBoolean();
      Admission expected = expected(queue, count, signalled);
      Admission answer =
          queue.sends == null
              ? queue.receives.tryPost(count)
              : queue.sends.tryPost(count, signalled);
      seen.add(answer);
      // After a failure the ledger cannot know which unsignalled sends had succeeded.
      if (queues.stream().noneMatch(each -> each.broken)) {
        assertWithMessage("seed %s", seed).that(answer).isEqualTo(expected);
      }
      if (!answer.isOk()) {
        return;
      }
      int rejected = random.nextInt(10) == 0 ? 1 + random.nextInt(count) : 0;
      if (queue.sends == null) {
        queue.receives.cancel(rejected);
      } else {
        queue.sends.cancel(rejected);
      }
      for (int i = 0; i < count - rejected; i++) {
        var request = new Request(queue.sends == null || (signalled && i == count - 1));
        queue.slots.add(request);
        queue.waiting.add(request);
      }
    }

    Admission expected(Queue queue, int count, boolean signalled) {
      int slots = queue.slots.size() + count;
      int entries = slots;
      for (Queue other : queues) {
        if (other != queue) {
          entries += other.slots.size() + (other.endsUnsignalled() ? 1 : 0);
        }
      }
      if (slots > queue.depth) {
        return queue.sends == null ? Admission.RECEIVE_QUEUE_FULL : Admission.SEND_QUEUE_FULL;
      }
      if (entries > ledger.depth()) {
        return Admission.CQ_FULL;
      }
      boolean last = slots == queue.depth || entries == ledger.depth();
      return last && !signalled ? Admission.MUST_SIGNAL : Admission.OK;
    }

    void execute(Queue queue) {
      Request request = queue.waiting.poll();
      if (request != null && (request.signalled() || queue.broken)) {
        cq.add(new Entry(queue, request, queue.broken));
        assertWithMessage("overrun, seed %s", seed).that(cq.size()).isAtMost(ledger.depth());
      }
    }

    @SuppressWarnings("ReferenceEquality") // Requests are told apart by identity.
    void poll() {
      Entry entry = cq.poll();
      if (entry == null) {
        return;
      }
      Queue queue = entry.queue();
      int freed = 1;
      while (queue.slots.remove() != entry.request()) {
        freed++;
      }
      if (queue.sends == null) {
        queue.receives.completed(1);
      } else if (entry.error()) {
        queue.sends.failed();
      } else {
        assertWithMessage("seed %s", seed).that(queue.sends.completed()).isEqualTo(freed);
      }
    }

    void recover(Queue queue) {
      while (!queue.waiting.isEmpty()) {
        execute(queue);
      }
      while (!cq.isEmpty()) {
        poll();
      }
      queue.slots.clear();
      queue.broken = false;
      if (queue.sends == null) {
        queue.receives.reset();
      } else {
        queue.sends.reset();
      }
    }

    void flushEverything() {
      for (Queue queue : queues) {
        queue.broken = true;
        while (!queue.waiting.isEmpty()) {
          execute(queue);
        }
      }
      queues.forEach(this::recover);
      assertThat(ledger.reserved()).isEqualTo(0);
    }
  }
}
