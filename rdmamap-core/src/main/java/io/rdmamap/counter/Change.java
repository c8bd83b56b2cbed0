package io.rdmamap.counter;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigInteger;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How one counter moved between two readings. An increase or a rate is never negative or guessed.
 *
 * @param kind what happened
 * @param minimumIncrease the increase or, for a saturated counter, as much of it as was counted
 * @param perSecond the increase each second. Empty if the increase is not known, or no time passed.
 */
public record Change(Kind kind, Optional<BigInteger> minimumIncrease, OptionalDouble perSecond) {
  private static final double NANOS_PER_SECOND = 1e9;

  /** What happened. Later releases may add kinds. */
  public enum Kind {
    /** The counter rose, or stayed the same. */
    INCREASE,
    /** A counter that is known to wrap passed its end; the increase allows for that. */
    WRAP,
    /** The counter fell, or its device was registered again. The increase is not known. */
    RESET,
    /** The counter is stuck at its ceiling. Only {@link Change#minimumIncrease()} is known. */
    SATURATED,
    /** One of the two readings has no number. */
    UNAVAILABLE,
    /** There is nothing to compare with: the counter is new, or comes from another source now. */
    NO_BASELINE,
    /** The value is a gauge or a setting, which has no increase. */
    NOT_A_COUNTER
  }

  /** Compares two readings of a counter that does not wrap. */
  public static Change between(Reading earlier, Reading later, Duration elapsed) {
    if (!earlier.isAvailable() || !later.isAvailable()) {
      return unknown(Kind.UNAVAILABLE);
    }
    BigInteger increase = later.value().orElseThrow().subtract(earlier.value().orElseThrow());
    if (increase.signum() < 0) {
      return unknown(Kind.RESET);
    }
    return later.isSaturated()
        ? new Change(Kind.SATURATED, Optional.of(increase), OptionalDouble.empty())
        : known(Kind.INCREASE, increase, elapsed);
  }

  /**
   * Returns a change with no increase and no rate.
   *
   * @throws IllegalArgumentException if the kind is one that has an increase
   */
  public static Change unknown(Kind kind) {
    checkArgument(kind != Kind.INCREASE && kind != Kind.WRAP, "%s needs an increase", kind);
    return new Change(kind, Optional.empty(), OptionalDouble.empty());
  }

  static Change known(Kind kind, BigInteger increase, Duration elapsed) {
    double seconds = elapsed.toNanos() / NANOS_PER_SECOND;
    return new Change(
        kind,
        Optional.of(increase),
        seconds > 0 ? OptionalDouble.of(increase.doubleValue() / seconds) : OptionalDouble.empty());
  }

  /** Returns the exact increase, in the counter's unit, where it is known. */
  public Optional<BigInteger> increase() {
    return kind() == Kind.SATURATED ? Optional.empty() : minimumIncrease();
  }

  /** Returns whether the counter is known to have risen. */
  public boolean hasRisen() {
    return minimumIncrease().orElse(BigInteger.ZERO).signum() > 0;
  }

  Change times(int factor) {
    return new Change(
        kind(),
        minimumIncrease().map(increase -> increase.multiply(BigInteger.valueOf(factor))),
        perSecond().stream().map(rate -> rate * factor).findFirst());
  }

  /** Returns the sum, or the first of the two of which nothing is known. */
  Change plus(Change other) {
    if (minimumIncrease().isEmpty() || other.minimumIncrease().isEmpty()) {
      return minimumIncrease().isEmpty() ? this : other;
    }
    return new Change(
        kind() == Kind.SATURATED || other.kind() == Kind.INCREASE ? kind() : other.kind(),
        Optional.of(minimumIncrease().get().add(other.minimumIncrease().get())),
        perSecond().isPresent() && other.perSecond().isPresent()
            ? OptionalDouble.of(perSecond().getAsDouble() + other.perSecond().getAsDouble())
            : OptionalDouble.empty());
  }

  /** Returns the increase, such as {@code +12}, or else the kind. */
  @Override
  public String toString() {
    return increase().map(increase -> "+" + increase).orElse(kind().name());
  }
}
