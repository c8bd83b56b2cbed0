package io.rdmamap.internal.deadline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.rdmamap.internal.call.Supervisor;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Starts reads under a time limit, and remembers those that were given up. A read that is stuck in
 * a driver cannot be interrupted, so the only remedy is to send no other after it. Thread-safe: its
 * monitor guards its own state and that of its rounds.
 */
public final class Timekeeper implements Supervisor {
  /** How often, at the least, a waiting thread looks at the clock. */
  static final long TICK = MILLISECONDS.toNanos(50);

  final long limit;
  final Executor executor;

  final StuckReads stuck;

  private long looked = System.nanoTime();
  private long witnessed;

  /** Creates one that shares what is stuck with the others whose {@code machine} is equal. */
  public Timekeeper(Duration limit, Executor executor, Object machine) {
    this.limit = limit.toNanos();
    this.executor = executor;
    this.stuck = new StuckReads(machine, this.limit);
  }

  /**
   * Returns the time for which this process was seen to run. A long gap between two looks means
   * that it was stopped, frozen or collecting garbage, and no device is to blame for that.
   */
  long now() {
    long real = System.nanoTime();
    witnessed += Math.min(real - looked, Math.min(2 * TICK, limit / 2));
    looked = real;
    return witnessed;
  }

  /** Starts reads side by side, each of which runs once and has the limit for all that it does. */
  public <T> Round<T> start(Map<String, Supplier<T>> readsByName) {
    return start(readsByName, 1);
  }

  /** As {@link #start(Map)}, with several times the limit. */
  public <T> Round<T> start(Map<String, Supplier<T>> readsByName, int times) {
    return new Round<>(this, readsByName, Round.Style.ONCE, times).begin();
  }

  /** As {@link #start(Map)}, for reads that may be run again to go round another's hung file. */
  public <T> Round<T> startRepeatable(Map<String, Supplier<T>> readsByName) {
    return new Round<>(this, readsByName, Round.Style.REPEATABLE, 1).begin();
  }

  @Override
  public <T> Function<String, T> lookUpEach(Map<String, Supplier<T>> byName) {
    return new Round<>(this, byName, Round.Style.LOOK_UP, 1).begin()::get;
  }
}
