package io.rdmamap.internal.deadline;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import io.rdmamap.device.Problem.Kind;
import io.rdmamap.internal.call.DriverCall;
import io.rdmamap.internal.call.StuckException;
import io.rdmamap.internal.fs.KernelThread;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads that run side by side under one limit. A few runners share them, so that hundreds of
 * virtual functions do not cost hundreds of threads. The timekeeper's monitor guards all state.
 */
public final class Round<T> {
  /** What the limit applies to. */
  enum Style {
    /** All that a read does. */
    ONCE,
    /** All but the calls to places other than the read's own, each of which has its own limit. */
    REPEATABLE,
    /** Each place by itself, so that a read may go on for as long as it is answered promptly. */
    LOOK_UP
  }

  static final String STILL_STUCK = "an earlier read has still not returned";

  private static final int RUNNERS = 16;

  /** A runner that spends this part of the limit on one read may be lost, and is replaced. */
  private static final int SLICES = 16;

  /** For how many limits a want of CPU may excuse silence: a stuck driver can spin, too. */
  private static final int MOST_EXCUSED = 8;

  /** How long a call may take before a successor starts without it. */
  private static final long DOUBT = MILLISECONDS.toNanos(250);

  /** The same for a successor's calls: where one place hangs, many may. */
  private static final long FURTHER_DOUBT = MILLISECONDS.toNanos(20);

  final Timekeeper keeper;
  final Style style;
  private final long limit;

  /** Whether there are so many devices that reading them is much work for the CPU. */
  private final boolean large;

  /** By name, the run that counts, for reads that have not ended and for those that have. */
  private final Map<String, Attempt<T>> open = new LinkedHashMap<>();

  private final Map<String, Attempt<T>> ended = new HashMap<>();
  private final Queue<Attempt<T>> waiting = new ArrayDeque<>();

  /** The runners beyond one for each core, which start only if the reads take a while. */
  private int reserve;

  private final long began;
  private long lastAnswer;
  private long lastStart;
  private long looked;

  /** The time that was taken off the clock for want of a CPU: in all, and since the last answer. */
  private long excused;

  private long excusedLately;

  Round(Timekeeper keeper, Map<String, Supplier<T>> work, Style style, int times) {
    this.keeper = keeper;
    this.style = style;
    this.limit = keeper.limit * times;
    this.large = work.size() > RUNNERS || times > 1;
    synchronized (keeper) {
      began = lastAnswer = lastStart = looked = now();
      for (Map.Entry<String, Supplier<T>> entry : work.entrySet()) {
        Attempt<T> read = new Attempt<>(this, entry.getKey(), entry.getValue(), Set.of());
        if (keeper.stuck.contains(read.name)) {
          fail(read, Kind.TIMED_OUT, STILL_STUCK);
        } else {
          open.put(read.name, read);
          waiting.add(read);
        }
      }
    }
  }

  long now() {
    return keeper.now() - excused;
  }

  boolean hasOutlastedLimit() {
    return now() - began > limit;
  }

  Round<T> begin() {
    int wanted = Math.min(waiting.size(), RUNNERS);
    if (style == Style.REPEATABLE) {
      // Each runner of an inventory finds its own way through the tree, which costs CPU.
      reserve = Math.max(0, wanted - Runtime.getRuntime().availableProcessors());
      wanted -= reserve;
    }
    if (wanted > 0 && addRunners(wanted) == 0) {
      synchronized (keeper) {
        List.copyOf(open.values())
            .forEach(read -> fail(read, Kind.FAILED, "not read: the executor refused the task"));
      }
    }
    return this;
  }

  private int addRunners(int wanted) {
    int added = 0;
    try {
      for (; added < wanted; added++) {
        keeper.executor.execute(this::run);
      }
    } catch (RejectedExecutionException e) {
      // Those that were accepted share the work.
    }
    return added;
  }

  private void run() {
    KernelThread thread = large ? KernelThread.current() : KernelThread.UNKNOWN;
    for (Attempt<T> read = next(thread); read != null; read = next(thread)) {
      read.run();
    }
  }

  private @Nullable Attempt<T> next(KernelThread thread) {
    synchronized (keeper) {
      Attempt<T> read = waiting.poll();
      while (read != null && read.dropped) {
        read = waiting.poll();
      }
      if (read != null) {
        read.begun = true;
        read.since = lastStart = now();
        read.thread = thread;
      }
      return read;
    }
  }

  void answered(Attempt<T> read) {
    lastAnswer = now();
    excusedLately = 0;
    if (open.remove(read.name, read)) {
      ended.put(read.name, read);
      if (open.isEmpty()) {
        keeper.notifyAll();
      }
    }
  }

  /**
   * Waits for the round, and returns one read's value or throws what it threw. An interrupt does
   * not end the wait, and the thread keeps its status.
   *
   * @throws NoAnswerException if the read did not end in time
   */
  public T get(String name) {
    await();
    Attempt<T> read = requireNonNull(ended.get(name));
    if (style == Style.LOOK_UP && read.unserved) {
      // The executor has no thread to spare, perhaps because this is one of its own.
      return read.work.get();
    } else if (read.failure != null) {
      Throwables.throwIfUnchecked(read.failure);
      throw new IllegalStateException(read.failure);
    }
    return requireNonNull(read.value);
  }

  private void await() {
    Attempt<?> outer =
        DriverCall.Watch.CURRENT.get() instanceof Attempt<?> own && own.round.keeper == keeper
            ? own
            : null;
    synchronized (keeper) {
      if (outer != null) {
        outer.pause();
      }
    }
    try {
      watch();
    } finally {
      synchronized (keeper) {
        if (outer != null) {
          outer.resume();
        }
      }
    }
  }

  private void watch() {
    boolean interrupted = false;
    for (int wanted; ; addRunners(wanted)) {
      synchronized (keeper) {
        wanted = excuse() ? 0 : reserves() + replacements() + successors();
        List.copyOf(open.values()).forEach(this::giveUpIfLate);
        if (open.isEmpty()) {
          break;
        }
        try {
          if (wanted == 0) {
            boolean doubting = open.values().stream().anyMatch(read -> read.successor != null);
            long tick = doubting ? FURTHER_DOUBT / 2 : Timekeeper.TICK;
            NANOSECONDS.timedWait(keeper, Math.min(tick, keeper.limit / SLICES));
          }
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Takes the time since the last look off the clock, if the silence is for want of a CPU, as in a
   * JVM that has just started on a busy host. More threads would put every answer off further.
   */
  private boolean excuse() {
    long now = now();
    long lost = now - Math.max(looked, lastAnswer);
    looked = now;
    if (now - lastAnswer < limit / SLICES
        || excusedLately / MOST_EXCUSED >= limit
        || open.values().stream().noneMatch(read -> read.thread.isRunnable())) {
      return false;
    }
    excused += lost;
    excusedLately += lost;
    looked -= lost;
    return true;
  }

  private int reserves() {
    if (now() - began < Math.min(Timekeeper.TICK, keeper.limit / SLICES)) {
      return 0;
    }
    int wanted = Math.min(reserve, waiting.size());
    reserve = 0;
    return wanted;
  }

  /** Two for one: all the functions of an adapter hang together, and others wait behind them. */
  private int replacements() {
    long now = now();
    if (now - lastAnswer < limit / SLICES) {
      return 0; // Answers are coming. If they are slow for want of a CPU, more threads only harm.
    }
    int lost = 0;
    for (Attempt<T> read : open.values()) {
      if (read.begun && !read.replaced && now - read.since >= limit / SLICES) {
        read.replaced = true;
        lost++;
      }
    }
    return Math.min(2 * lost, waiting.size());
  }

  /** Queues a successor for each read whose latest run is held up, and returns how many. */
  private int successors() {
    int added = 0;
    for (Attempt<T> first : open.values()) {
      Attempt<T> last = first;
      while (last.successor != null) {
        last = last.successor;
      }
      long doubt = Math.min(last.avoided.isEmpty() ? DOUBT : FURTHER_DOUBT, limit / 2);
      long now = now();
      if (last.canGoRound()
          && !last.paused
          && (now - last.asked >= doubt || last.waited(now) >= limit)) {
        waiting.add(last.addSuccessor());
        added++;
      }
    }
    return added;
  }

  private void giveUpIfLate(Attempt<T> read) {
    long now = now();
    String within = NANOSECONDS.toMillis(limit) + " ms";
    if (!read.begun) {
      long patience =
          style == Style.LOOK_UP && read.avoided.isEmpty() && open.size() == 1
              ? Math.min(limit, 4 * DOUBT)
              : limit;
      if (now - Math.max(read.since, Math.max(lastAnswer, lastStart)) >= patience) {
        fail(read, Kind.FAILED, "not read: no thread was free within " + within);
      }
    } else if (read.paused || !isLate(read, now)) {
      return;
    } else if (!read.canGoRound()) {
      read.abandon();
      fail(read, Kind.TIMED_OUT, StuckException.NO_ANSWER + within);
    } else if (read.successor != null) {
      read.abandon();
      Attempt<T> next = read.successor;
      read.successor = null;
      open.remove(read.name);
      (next.done ? ended : open).put(read.name, next);
    }
  }

  private boolean isLate(Attempt<T> read, long now) {
    return read.place != null
        ? read.waited(now) >= limit
        : now - (large ? Math.max(read.since, lastAnswer) : read.since) >= limit;
  }

  private void fail(Attempt<T> read, Kind kind, String why) {
    read.dropped = true;
    read.unserved = kind == Kind.FAILED && read.avoided.isEmpty();
    read.failure = new NoAnswerException(kind, why);
    open.remove(read.name);
    ended.put(read.name, read);
  }
}
