package io.rdmamap.health;

import java.math.BigInteger;
import java.time.Duration;

/** At most {@code count} in each {@code window}. */
record RateLimit(long count, Duration window, Severity severity) {
  /** One error in ten seconds is not 360 an hour, so a short interval counts as a whole window. */
  boolean isBreached(BigInteger rise, Duration elapsed) {
    return exceeds(rise, elapsed.compareTo(window) < 0 ? window : elapsed);
  }

  /** Returns whether the limit would be breached if the rise went on at this pace. */
  boolean isOnCourse(BigInteger rise, Duration elapsed) {
    return exceeds(rise, elapsed);
  }

  private boolean exceeds(BigInteger rise, Duration time) {
    BigInteger allowed = BigInteger.valueOf(count).multiply(BigInteger.valueOf(time.toNanos()));
    return rise.multiply(BigInteger.valueOf(window.toNanos())).compareTo(allowed) > 0;
  }

  @Override
  public String toString() {
    return count == 0 ? "0" : count + " in " + Words.time(window);
  }
}
