package io.rdmamap.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkNotNull;
import static com.google.common.base.Preconditions.checkState;

import java.util.Locale;
import java.util.Optional;

/** The accounts that send and receive queues have in common. Subclasses hold {@link #lock}. */
abstract class WorkLedger {
  private static final int MAX_DEPTH = 1 << 24;

  final Object lock;
  final int depth;
  private final CqLedger cq;
  private final String label;

  int outstanding;
  private int highWaterMark;
  private long refusals;

  /** Whether the newest request is unsignalled, so that room is kept for a signalled one. */
  private boolean owesSignal;

  private boolean closed;

  // The last refusal is kept as numbers, so that refusing allocates nothing.
  private Admission refusal = Admission.OK;
  private int refusedCount;
  private int outstandingAtRefusal;
  private int heldAtRefusal;
  private int reservedAtRefusal;

  WorkLedger(CqLedger cq, String kind, String name, int depth) {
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

  /** The slots that the queue has. */
  public int depth() {
    return depth;
  }

  /** The requests posted and not yet known to have ended. */
  public int outstanding() {
    synchronized (lock) {
      return outstanding;
    }
  }

  /** The most that {@link #outstanding} has been. */
  public int highWaterMark() {
    synchronized (lock) {
      return highWaterMark;
    }
  }

  /** How often {@code tryPost} has refused. */
  public long refusals() {
    synchronized (lock) {
      return refusals;
    }
  }

  /** Explains the latest refusal by {@code tryPost}, with the numbers of that moment. Allocates. */
  public Optional<String> lastRefusal() {
    synchronized (lock) {
      return refusal.isOk() ? Optional.empty() : Optional.of(explainRefusal());
    }
  }

  /**
   * Forgets all outstanding work. Call it once the queue pair has been reset or drained, and its
   * completions have been polled.
   */
  public void reset() {
    synchronized (lock) {
      set(0, false);
    }
  }

  /** As {@link #reset}, for a destroyed queue pair: later posts throw IllegalStateException. */
  public void close() {
    synchronized (lock) {
      set(0, false);
      closed = true;
    }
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

  private int held() {
    return outstanding + (owesSignal ? 1 : 0);
  }

  private String explainRefusal() {
    String cause =
        switch (refusal) {
          case CQ_FULL -> "the CQ could overrun";
          case MUST_SIGNAL -> "no signalled send could follow, so signal the last one";
          default -> "the queue would overflow";
        };
    return String.format(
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
        reservedAtRefusal - heldAtRefusal);
  }

  @Override
  public String toString() {
    synchronized (lock) {
      return label + ": " + outstanding + " of " + depth + " outstanding, peak " + highWaterMark;
    }
  }
}
