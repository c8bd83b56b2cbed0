package io.rdmamap.internal.deadline;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import io.rdmamap.device.Problem.Kind;
import io.rdmamap.internal.fs.KernelThread;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads that run side by side under one limit. A few runners share them, so that hundreds of
 * virtual functions do not cost hundreds of threads. The timekeeper's monitor guards all state.
 */
public final class Round<T> {
  private static final int RUNNERS = 16;

  /** A runner that spends this part of the limit on one read may be lost, and is replaced. */
  private static final int SLICES = 16;

  /** For how many limits a want of CPU may excuse silence: a stuck driver can spin, too. */
  private static final int MOST_EXCUSED = 8;

  private final class Read {
    final String name;
    final Supplier<T> work;
    KernelThread thread = KernelThread.UNKNOWN;
    long began;
    boolean replaced;
    @Nullable T value;
    @Nullable Throwable failure;

    Read(String name, Supplier<T> work) {
      this.name = name;
      this.work = work;
    }
  }

  private final Timekeeper keeper;
  private final long limit;

  /** Whether there are so many devices that reading them is much work for the CPU. */
  private final boolean large;

  private final Map<String, Read> reads = new HashMap<>();
  private final Queue<Read> waiting = new ArrayDeque<>();
  private final List<Read> running = new ArrayList<>();

  /** Whence the limit counts: the start or, if reads had to queue, the last answer. */
  private long began = System.nanoTime();

  /** The time since the last answer that did not count, and by which {@link #began} was moved. */
  private long excused;

  private long looked = began;

  Round(Timekeeper keeper, Map<String, Supplier<T>> work, Duration limit, int times) {
    this.keeper = keeper;
    this.limit = limit.multipliedBy(times).toNanos();
    this.large = work.size() > RUNNERS || times > 1;
    synchronized (keeper) {
      for (Map.Entry<String, Supplier<T>> entry : work.entrySet()) {
        Read read = new Read(entry.getKey(), entry.getValue());
        reads.put(read.name, read);
        List<Long> earlier = keeper.abandoned.get(read.name);
        if (earlier.isEmpty()) {
          waiting.add(read);
        } else {
          read.failure = late(earlier.get(0), "an earlier read has still not returned");
        }
      }
    }
  }

  void begin() {
    int wanted = Math.min(waiting.size(), RUNNERS);
    if (addRunners(wanted) == 0) {
      synchronized (keeper) {
        dropWaiting("not read: the executor refused the task");
      }
    }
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
    for (Read read = next(thread); read != null; read = next(thread)) {
      try {
        finish(read, requireNonNull(read.work.get()), null);
      } catch (Throwable e) {
        finish(read, null, e); // The caller gets it, as if the read had been its own.
      }
    }
  }

  private @Nullable Read next(KernelThread thread) {
    synchronized (keeper) {
      Read read = waiting.poll();
      if (read != null) {
        read.began = System.nanoTime();
        read.thread = thread;
        running.add(read);
      }
      return read;
    }
  }

  private void finish(Read read, @Nullable T value, @Nullable Throwable failure) {
    synchronized (keeper) {
      if (running.remove(read)) {
        read.value = value;
        read.failure = failure;
        if (large || !waiting.isEmpty()) {
          began = System.nanoTime();
          excused = 0;
        }
      } else {
        keeper.abandoned.remove(read.name, read.began);
      }
      if (isOver()) {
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
    Read read = requireNonNull(reads.get(name));
    if (read.failure != null) {
      Throwables.throwIfUnchecked(read.failure);
      throw new IllegalStateException(read.failure);
    }
    return requireNonNull(read.value);
  }

  private void await() {
    boolean interrupted = false;
    for (int wanted; ; addRunners(wanted)) {
      synchronized (keeper) {
        wanted = excuse() ? 0 : replacements();
        long left = limit - (System.nanoTime() - began);
        if (isOver() || left <= 0) {
          giveUp();
          break;
        }
        try {
          if (wanted == 0) {
            boolean watch = large || !waiting.isEmpty();
            NANOSECONDS.timedWait(keeper, watch ? Math.min(left, limit / SLICES) : left);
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

  private boolean isOver() {
    return waiting.isEmpty() && running.isEmpty();
  }

  /**
   * Takes the time since the last look off the clock, if the silence is for want of a CPU, as in a
   * JVM that has just started on a busy host. More threads would put every answer off further.
   */
  private boolean excuse() {
    long now = System.nanoTime();
    long lost = Math.min(now - looked, now - began);
    looked = now;
    if (now - began < limit / SLICES
        || excused / MOST_EXCUSED >= limit
        || running.stream().noneMatch(read -> read.thread.isRunnable())) {
      return false;
    }
    began += lost;
    excused += lost;
    return true;
  }

  /** Two for one: all the functions of an adapter hang together, and others wait behind them. */
  private int replacements() {
    if (System.nanoTime() - began < limit / SLICES) {
      return 0; // Answers are coming. If they are slow for want of a CPU, more threads only harm.
    }
    int lost = 0;
    for (Read read : running) {
      if (!read.replaced && System.nanoTime() - read.began >= limit / SLICES) {
        read.replaced = true;
        lost++;
      }
    }
    return Math.min(2 * lost, waiting.size());
  }

  private void giveUp() {
    for (Read read : running) {
      read.failure = late(read.began, "no answer within " + NANOSECONDS.toMillis(limit) + " ms");
      keeper.abandoned.put(read.name, read.began);
    }
    running.clear();
    dropWaiting("not read: no thread was free within " + NANOSECONDS.toMillis(limit) + " ms");
  }

  private void dropWaiting(String why) {
    waiting.forEach(read -> read.failure = new NoAnswerException(Kind.FAILED, why));
    waiting.clear();
  }

  /** A read that spent most of the limit in a queue says nothing against its device. */
  private NoAnswerException late(long readBegan, String message) {
    return System.nanoTime() - readBegan >= limit / 2
        ? new NoAnswerException(Kind.TIMED_OUT, message)
        : new NoAnswerException(Kind.FAILED, message + ", having begun late for want of a thread");
  }
}
