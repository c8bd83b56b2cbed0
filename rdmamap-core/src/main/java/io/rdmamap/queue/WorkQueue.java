package io.rdmamap.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkNotNull;
import static com.google.common.base.Preconditions.checkState;

import java.util.Locale;
import java.util.Optional;

/** The accounts that send and receive queues have in common. Callers hold {@link #lock}. */
final class WorkQueue {
  private static final int MAX_DEPTH = 1 << 24;

  final Object lock;
  final int depth;
  private final CqLedger cq;
  private final String label;

  int outstanding;
  int highWaterMark;
  long refusals;

  /** Whether the newest request is unsignalled, so that room is kept for a signalled one. */
  private boolean owesSignal;

  private boolean closed;

  // The last refusal is kept as numbers, so that refusing allocates nothing.
  private Admission refusal = Admission.OK;
  private int refusedCount;
  private int outstandingAtRefusal;
  private int heldAtRefusal;
  private int reservedAtRefusal;

  WorkQueue(CqLedger cq, String kind, String name, int depth) {
    checkArgument(
        depth > 0 && depth <= MAX_DEPTH,
        "the depth of a %s must be from 1 to %s, not %s",
        kind,
        MAX_DEPTH,
        depth);
    this.cq = cq;
    this.lock = cq.lock;
    this.label = kind + " " + checkNotNull(name);
    this.depth = depth;
  }

  Admission check(int count, boolean lastSignalled, Admission whenFull) {
    checkState(!closed, "%s is closed", label);
    checkArgument(count > 0, "the number of requests must be positive, not %s", count);
    int slots = depth - outstanding;
    int entries = cq.depth() - cq.reserved() + (owesSignal ? 1 : 0);
    if (count > slots) {
      return whenFull;
    }
    if (count > entries) {
      return Admission.CQ_FULL;
    }
    return lastSignalled || count < Math.min(slots, entries) ? Admission.OK : Admission.MUST_SIGNAL;
  }

  Admission tryPost(int count, boolean lastSignalled, Admission whenFull) {
    Admission answer = check(count, lastSignalled, whenFull);
    if (answer.isOk()) {
      set(outstanding + count, !lastSignalled);
    } else {
      refusals++;
      refusal = answer;
      refusedCount = count;
      outstandingAtRefusal = outstanding;
      heldAtRefusal = held();
      reservedAtRefusal = cq.reserved();
    }
    return answer;
  }

  void checkOutstanding(int count) {
    checkArgument(count >= 0, "the number of requests must not be negative: %s", count);
    if (count > outstanding) {
      throw new IllegalStateException(
          label + " has " + outstanding + " outstanding, so " + count + " cannot have ended");
    }
  }

  void releaseOldest(int count) {
    checkOutstanding(count);
    set(outstanding - count, owesSignal && count < outstanding);
  }

  void set(int newOutstanding, boolean newOwesSignal) {
    int before = held();
    outstanding = newOutstanding;
    owesSignal = newOwesSignal;
    highWaterMark = Math.max(highWaterMark, outstanding);
    cq.reserve(held() - before);
  }

  void close() {
    set(0, false);
    closed = true;
  }

  private int held() {
    return outstanding + (owesSignal ? 1 : 0);
  }

  Optional<String> lastRefusal() {
    if (refusal.isOk()) {
      return Optional.empty();
    }
    String cause =
        switch (refusal) {
          case CQ_FULL -> "the CQ could overrun";
          case MUST_SIGNAL -> "no signalled send could follow, so signal the last one";
          default -> "the queue would overflow";
        };
    return Optional.of(
        String.format(
            Locale.ROOT,
            "%s refused %d more: %s. It had %d of %d slots in use; CQ %s had %d of %d entries"
                + " reserved, %d for this queue and %d for others.",
            label,
            refusedCount,
            cause,
            outstandingAtRefusal,
            depth,
            cq.name(),
            reservedAtRefusal,
            cq.depth(),
            heldAtRefusal,
            reservedAtRefusal - heldAtRefusal));
  }

  @Override
  public String toString() {
    synchronized (lock) {
      return label + ": " + outstanding + " of " + depth + " outstanding, peak " + highWaterMark;
    }
  }
}
