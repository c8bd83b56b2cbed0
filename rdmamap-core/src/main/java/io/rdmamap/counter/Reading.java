package io.rdmamap.counter;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.UnsignedLong;
import java.math.BigInteger;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An exact number that is never negative, or the reason why there is none. */
public final class Reading {
  /** Why a reading has no number. Later releases may add reasons. */
  public enum Reason {
    /** The file exists, but the hardware has no such counter or its driver never answers. */
    UNSUPPORTED,
    /** The read failed, or was not allowed. */
    READ_FAILED,
    /** What was read is not an unsigned 64-bit number. */
    MALFORMED,
    /** The driver has no such counter, a container does not see it, or it was not selected. */
    NOT_EXPOSED,
    /** The device did not answer by the host's deadline. */
    TIMED_OUT
  }

  private final @Nullable BigInteger value;
  private final boolean saturated;
  private final @Nullable Reason reason;
  private final String detail;

  private Reading(
      @Nullable BigInteger value, boolean saturated, @Nullable Reason reason, String detail) {
    this.value = value;
    this.saturated = saturated;
    this.reason = reason;
    this.detail = detail;
  }

  /** Returns a reading of 64 bits, taken as unsigned: -1 stands for 2<sup>64</sup>-1. */
  public static Reading of(long unsigned) {
    return of(UnsignedLong.fromLongBits(unsigned).bigIntegerValue());
  }

  /** Returns a reading of a number that is not negative. */
  public static Reading of(BigInteger value) {
    checkArgument(value.signum() >= 0, "a reading is not negative: %s", value);
    return new Reading(value, false, null, "");
  }

  /** Returns a reading with no number. The detail names the cause, in words for a user. */
  public static Reading unavailable(Reason reason, String detail) {
    return new Reading(null, false, requireNonNull(reason), requireNonNull(detail));
  }

  /** Returns whether there is a number. */
  public boolean isAvailable() {
    return value != null;
  }

  /** Returns the number. Byte counts and totals can need more than 64 bits. */
  public Optional<BigInteger> value() {
    return Optional.ofNullable(value);
  }

  /**
   * Returns the number as a {@code long}.
   *
   * @throws NoSuchElementException if there is none, with the reason
   * @throws ArithmeticException if it is 2<sup>63</sup> or more
   */
  public long longValueExact() {
    if (value == null) {
      throw new NoSuchElementException(detail);
    }
    return value.longValueExact();
  }

  /** Returns the number as a {@code double}, or NaN if there is none. */
  public double doubleValue() {
    return value == null ? Double.NaN : value.doubleValue();
  }

  /** Returns whether the counter is stuck at its ceiling, so that the true count may be higher. */
  public boolean isSaturated() {
    return saturated;
  }

  /** Returns why there is no number; empty if there is one. */
  public Optional<Reason> reason() {
    return Optional.ofNullable(reason);
  }

  Reading withSaturation(boolean isSaturated) {
    return value == null || isSaturated == saturated
        ? this
        : new Reading(value, isSaturated, null, "");
  }

  Reading times(int factor) {
    return value == null || factor == 1
        ? this
        : new Reading(value.multiply(BigInteger.valueOf(factor)), saturated, null, "");
  }

  /** Returns the sum, or the first of the two that has no number. */
  Reading plus(Reading other) {
    if (value == null || other.value == null) {
      return value == null ? this : other;
    }
    return new Reading(value.add(other.value), saturated || other.saturated, null, "");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Reading that
        && Objects.equals(value, that.value)
        && saturated == that.saturated
        && reason == that.reason
        && detail.equals(that.detail);
  }

  @Override
  public int hashCode() {
    return Objects.hash(value, saturated, reason, detail);
  }

  /** Returns the number, marked if it is saturated, or else the cause in words for a user. */
  @Override
  public String toString() {
    return value == null ? detail : value + (saturated ? " (saturated)" : "");
  }
}
