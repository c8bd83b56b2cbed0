package io.rdmamap.fabric.internal;

import com.google.common.math.LongMath;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.MadTransport.Datagram;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * Keeps many requests in flight on one thread, within {@link Limits}. Each request ends in exactly
 * one of its two callbacks, which may ask for more. Not thread-safe.
 */
public final class Exchange {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  /** The kernel reports time-outs itself. This much later, a try is written off without it. */
  private static final long GRACE = SECOND;

  private static final long LONGEST_WAIT = SECOND / 10;
  private static final int TRIES_WHEN_LOSSY = 32;
  private static final int BUSY = 0x0001;
  private static final int NO_RESOURCES = 0x0100;

  private final MadTransport transport;
  private final Limits limits;
  private final BiConsumer<Integer, Integer> progress;
  private final long gap;
  private final long burst;

  private final Deque<Call<?>> ready = new ArrayDeque<>();
  private final Map<Integer, Call<?>> inFlight = new HashMap<>();
  private final Queue<Call<?>> heldBack = new PriorityQueue<>((a, b) -> Long.signum(a.due - b.due));
  private int lastTransaction;
  private long nextSend;
  private long nextAudit;
  private int asked;
  private int ended;

  /** Whether a repeated request has ever been answered, which shows that silence may be loss. */
  private boolean lossy;

  public Exchange(MadTransport transport, Limits limits, BiConsumer<Integer, Integer> progress) {
    this.transport = transport;
    this.limits = limits;
    this.progress = progress;
    // A wait lasts a millisecond at least, so that much may go at once. The gap makes up for it.
    int ahead = limits.perSecond() / 1000;
    this.gap = LongMath.divide(SECOND, limits.perSecond() - ahead, RoundingMode.CEILING);
    this.burst = ahead * gap;
    this.nextSend = transport.nanos();
    this.nextAudit = nextSend;
  }

  void queued(Agent agent) {
    asked++;
    admit(agent);
  }

  /**
   * Returns when every request has ended.
   *
   * @throws RdmaException if the thread is interrupted, whose flag stays set
   */
  public void run() {
    try {
      while (ended < asked) {
        if (Thread.currentThread().isInterrupted()) {
          throw new RdmaException("interrupted while asking the fabric");
        }
        long wait = sendWhatIsDue();
        Datagram datagram = ended < asked ? transport.receive(wait) : null;
        if (datagram != null) {
          accept(datagram);
        } else {
          audit();
        }
      }
    } finally {
      ready.clear();
      inFlight.clear();
      heldBack.clear();
      asked = 0;
      ended = 0;
    }
  }

  private void admit(Agent agent) {
    while (agent.hasRoom() && !agent.waiting.isEmpty()) {
      agent.admitted++;
      ready.add(agent.waiting.remove());
    }
  }

  /** Returns how long there will be nothing more to send. */
  private long sendWhatIsDue() {
    long now = transport.nanos();
    while (!heldBack.isEmpty() && heldBack.element().due - now <= 0) {
      ready.add(heldBack.remove());
    }
    while (!ready.isEmpty() && inFlight.size() < limits.inFlight()) {
      if (nextSend - burst - now > 0) {
        return Math.min(nextSend - burst - now, LONGEST_WAIT);
      }
      nextSend = (nextSend - now > 0 ? nextSend : now) + gap;
      send(ready.remove(), now);
      now = transport.nanos();
    }
    return heldBack.isEmpty()
        ? LONGEST_WAIT
        : Math.max(0, Math.min(heldBack.element().due - now, LONGEST_WAIT));
  }

  private void send(Call<?> call, long now) {
    if (call.transaction == 0) {
      lastTransaction = lastTransaction == -1 ? 1 : lastTransaction + 1;
      call.transaction = lastTransaction;
    }
    call.tries++;
    long wait = call.waitOfThisTry(limits);
    call.sentAt = now;
    call.due = now + wait + GRACE;
    try {
      int millis = (int) LongMath.divide(wait, 1_000_000, RoundingMode.CEILING);
      call.agent.channel.send(
          call.agent.route, call.request.encode(call.transaction, call.agent.key), millis);
      inFlight.put(call.transaction, call);
    } catch (IOException e) {
      fail(call, Failure.unsent(String.valueOf(e.getMessage())));
    }
  }

  private void accept(Datagram datagram) {
    ByteBuffer mad = datagram.mad();
    Call<?> call =
        mad.limit() < Request.HEADER_SIZE ? null : inFlight.get(mad.getInt(Request.TRANSACTION));
    if (call == null || !call.agent.channel.equals(datagram.channel())) {
      audit(); // Late, repeated, or not ours. A stream of these must not put off a time-out.
      return;
    }
    land(call);
    if (datagram.timedOut()) {
      // The ID is kept, so that a slow reply to this try answers the next.
      retry(call, Failure.SILENT);
      return;
    }
    int status = mad.getChar(Request.STATUS);
    if (datagram.lid() != call.agent.route.lid() || !call.request.isAnsweredBy(mad)) {
      retryAfresh(call, Failure.MALFORMED);
    } else if ((status & BUSY) != 0 || status == NO_RESOURCES) {
      backOff(call);
    } else {
      answer(call, mad, status);
    }
  }

  private void answer(Call<?> call, ByteBuffer mad, int status) {
    call.agent.hasAnswered = true;
    Runnable delivery = call.delivery(mad, status);
    if (delivery != null) {
      lossy |= call.tries > 1;
      delivery.run();
      end(call);
    } else if (status == 0) {
      retryAfresh(call, Failure.MALFORMED);
    } else {
      fail(call, Failure.refused(status));
    }
  }

  private void audit() {
    long now = transport.nanos();
    if (now - nextAudit >= 0) {
      nextAudit = now + LONGEST_WAIT;
      progress.accept(ended, asked);
      for (Call<?> call : List.copyOf(inFlight.values())) {
        if (call.due - now <= 0) {
          land(call);
          retryAfresh(call, Failure.SILENT);
        }
      }
    }
  }

  private void land(Call<?> call) {
    inFlight.remove(call.transaction);
    call.waited += transport.nanos() - call.sentAt;
  }

  /** The kernel may still hold the old ID, and would refuse it. */
  private void retryAfresh(Call<?> call, Failure failure) {
    call.transaction = 0;
    retry(call, failure);
  }

  private void retry(Call<?> call, Failure failure) {
    if (call.tries >= (lossy ? TRIES_WHEN_LOSSY : Call.TRIES)
        || call.waited >= call.patience(limits)) {
      fail(call, failure);
    } else {
      ready.add(call); // At the back, so that no first try waits for it.
    }
  }

  private void backOff(Call<?> call) {
    if (call.tries >= Call.TRIES) {
      fail(call, Failure.BUSY);
    } else {
      call.transaction = 0;
      call.due = transport.nanos() + call.pause(limits);
      heldBack.add(call);
    }
  }

  /** What waits for a silent or busy agent fails with it, so that it costs one time-out in all. */
  private void fail(Call<?> call, Failure failure) {
    List<Call<?>> spared = new ArrayList<>();
    if (failure.kind() == Failure.Kind.SILENT || failure.kind() == Failure.Kind.BUSY) {
      spared.addAll(call.agent.waiting);
      call.agent.waiting.clear();
    }
    call.onFailure.accept(failure);
    spared.forEach(other -> other.onFailure.accept(failure));
    ended += spared.size();
    end(call);
  }

  private void end(Call<?> call) {
    call.agent.admitted--;
    admit(call.agent);
    progress.accept(++ended, asked);
  }
}
