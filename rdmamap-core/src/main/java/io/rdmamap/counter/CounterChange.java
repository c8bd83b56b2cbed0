package io.rdmamap.counter;

import com.google.auto.value.AutoValue;

/** One counter's latest reading, and how it got there. */
@AutoValue
public abstract class CounterChange {
  CounterChange() {}

  static CounterChange of(Counter counter, Change change) {
    return new AutoValue_CounterChange(counter, change);
  }

  /** The counter as the later snapshot has it. */
  public abstract Counter counter();

  /** How it moved, in its own raw unit. */
  public abstract Change change();

  /** Returns what the counter means. */
  public final CounterInfo info() {
    return counter().info();
  }

  @Override
  public final String toString() {
    return info() + " " + change();
  }
}
