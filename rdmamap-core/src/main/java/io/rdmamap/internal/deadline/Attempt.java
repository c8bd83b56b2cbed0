package io.rdmamap.internal.deadline;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.device.Problem.Kind;
import io.rdmamap.internal.call.DriverCall;
import io.rdmamap.internal.call.StuckException;
import io.rdmamap.internal.deadline.Round.Style;
import io.rdmamap.internal.fs.KernelThread;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a read. While it waits long for a call, a successor runs the read again without that
 * place. If the call returns, the successor is dropped; if its time runs out, the successor takes
 * over. So any number of hung places cost about one limit. The timekeeper's monitor guards all
 * state.
 */
final class Attempt<T> implements DriverCall.Watch {
  /** What a sound firmware command may take. Only time beyond it counts against a place. */
  private static final long PROMPT = MILLISECONDS.toNanos(20);

  private static final int MANY = 32;

  final Round<T> round;
  final String name;
  final Supplier<T> work;
  private final Timekeeper keeper;

  /** The places that its predecessors wait for. */
  final Set<String> avoided;

  /**
   * The names of those places, once finding them has outlasted the limit. Each one costs a run, so
   * on a host where hundreds hang, the files of the same names are given up with them.
   */
  private Set<String> avoidedNames = Set.of();

  /** By place, the time that slow calls have taken. */
  private final Map<String, Long> spent = new HashMap<>();

  @Nullable Attempt<T> successor;
  KernelThread thread = KernelThread.UNKNOWN;
  boolean begun;
  boolean done;
  boolean replaced;
  volatile boolean dropped;

  /** Whether the read never had a thread. */
  boolean unserved;

  /** Whence the limit counts for the run as a whole. */
  long since;

  /** The place of the call in progress, if that has a limit of its own. */
  @Nullable String place;

  long asked;

  /** Whether it waits for another round, which ends in time by itself. */
  boolean paused;

  private long pausedAt;

  /** Takes it from among the stuck again. */
  private @Nullable Runnable absolution;

  @Nullable T value;
  @Nullable Throwable failure;

  Attempt(Round<T> round, String name, Supplier<T> work, Set<String> avoided) {
    this.round = round;
    this.keeper = round.keeper;
    this.name = name;
    this.work = work;
    this.avoided = avoided;
    this.since = round.now();
  }

  void run() {
    DriverCall.Watch outer = CURRENT.get();
    CURRENT.set(this);
    try {
      if (!keeper.stuck.awaitFree(name)) {
        throw new NoAnswerException(Kind.TIMED_OUT, Round.STILL_STUCK);
      }
      finish(requireNonNull(work.get()), null);
    } catch (Throwable e) {
      finish(null, e); // The caller gets it, as if the read had been its own.
    } finally {
      if (outer == null) {
        CURRENT.remove();
      } else {
        CURRENT.set(outer);
      }
    }
  }

  private void finish(@Nullable T result, @Nullable Throwable thrown) {
    synchronized (keeper) {
      absolve();
      if (!dropped) {
        value = result;
        failure = thrown;
        done = true;
        round.answered(this);
      }
    }
  }

  @Override
  public boolean isRepeatable() {
    return round.style != Style.ONCE;
  }

  @Override
  public boolean isDropped() {
    return dropped;
  }

  @Override
  public <V> V make(String where, DriverCall<V> call) throws IOException {
    boolean timed;
    synchronized (keeper) {
      if (dropped
          || avoided.contains(where)
          || (!avoidedNames.isEmpty() && avoidedNames.contains(lastName(where)))
          || keeper.stuck.contains(where)) {
        throw new StuckException(NANOSECONDS.toMillis(keeper.limit));
      }
      timed = place == null && (round.style == Style.LOOK_UP || !where.equals(name));
      if (timed) {
        place = where;
        asked = round.now();
      }
    }
    try {
      if (!keeper.stuck.awaitFree(where)) {
        throw new StuckException(NANOSECONDS.toMillis(keeper.limit));
      }
      return call.run();
    } finally {
      if (timed) {
        returned(where);
      }
    }
  }

  private void returned(String where) {
    synchronized (keeper) {
      long now = round.now();
      if (now - asked > PROMPT) {
        spent.merge(where, now - asked - PROMPT, Long::sum);
      }
      since = round.style == Style.LOOK_UP ? now : since + now - asked;
      place = null;
      dropSuccessors();
    }
  }

  /** Returns how long the place of the call in progress has kept this run waiting, in all. */
  long waited(long now) {
    return now - asked + spent.getOrDefault(place, 0L);
  }

  /** Returns whether the call in progress is one that another run could do without. */
  boolean canGoRound() {
    return place != null && !place.equals(name);
  }

  Attempt<T> addSuccessor() {
    Set<String> more =
        ImmutableSet.<String>builder().addAll(avoided).add(requireNonNull(place)).build();
    successor = new Attempt<>(round, name, work, more);
    if (more.size() > MANY && round.hasOutlastedLimit()) {
      successor.avoidedNames = more.stream().map(Attempt::lastName).collect(toImmutableSet());
    }
    return successor;
  }

  private static String lastName(String place) {
    return place.substring(place.lastIndexOf('/') + 1);
  }

  void dropSuccessors() {
    for (Attempt<T> next = successor; next != null; next = next.successor) {
      next.dropped = true;
    }
    successor = null;
  }

  /** Stops waiting for this run, and keeps others from following it to where it is stuck. */
  void abandon() {
    dropped = true;
    absolution = keeper.stuck.add(place != null ? place : name);
  }

  private void absolve() {
    if (absolution != null) {
      absolution.run();
      absolution = null;
    }
  }

  void pause() {
    paused = true;
    pausedAt = round.now();
  }

  void resume() {
    long pause = round.now() - pausedAt;
    since += pause;
    asked += pause;
    paused = false;
  }
}
