package io.rdmamap.counter;

/**
 * One counter's latest reading, and how it got there.
 *
 * @param counter the counter as the later snapshot has it
 * @param change how it moved, in its own raw unit
 */
public record CounterChange(Counter counter, Change change) {
  /** Returns what the counter means. */
  public CounterInfo info() {
    return counter().info();
  }

  @Override
  public String toString() {
    return info() + " " + change();
  }
}
