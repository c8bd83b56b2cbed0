package io.rdmamap.internal.deadline;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Starts reads under a time limit, and remembers those that were given up. A read that is stuck in
 * a driver cannot be interrupted, so the only remedy is to send no other after it. Thread-safe.
 */
public final class Timekeeper {
  private final Duration limit;
  final Executor executor;

  /** By name, when each read began that nobody waits for any more. This object guards it. */
  final ListMultimap<String, Long> abandoned = ArrayListMultimap.create();

  public Timekeeper(Duration limit, Executor executor) {
    this.limit = limit;
    this.executor = executor;
  }

  /** Starts reads side by side, under one limit that counts from now. */
  public <T> Round<T> start(Map<String, Supplier<T>> readsByName) {
    return start(readsByName, 1);
  }

  /** As {@link #start(Map)}, with several times the limit. */
  public <T> Round<T> start(Map<String, Supplier<T>> readsByName, int times) {
    Round<T> round = new Round<>(this, readsByName, limit, times);
    round.begin();
    return round;
  }
}
