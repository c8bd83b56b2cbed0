package io.rdmamap.counter;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigInteger;

/**
 * One counter's raw reading, with its meaning.
 *
 * @param info what the counter means
 * @param reading the raw value, in the unit that {@link #info()} gives
 * @param source where the value came from: {@link #SYSFS}, {@code umad}, or a {@link
 *     CounterSource}'s name
 */
public record Counter(CounterInfo info, Reading reading, String source) {
  /** The {@link #source()} of a counter that was read from a file. */
  public static final String SYSFS = "sysfs";

  /**
   * Returns a counter, whose reading is flagged as saturated if it stands at the ceiling.
   *
   * @throws IllegalArgumentException if the number does not fit in 64 bits
   */
  public static Counter of(CounterInfo info, Reading reading, String source) {
    BigInteger raw = reading.value().orElse(BigInteger.ZERO);
    checkArgument(raw.bitLength() <= Long.SIZE, "%s does not fit in 64 bits: %s", info, raw);
    return new Counter(info, reading.withSaturation(info.isSaturatedAt(raw.longValue())), source);
  }

  /** Returns the file's name. */
  public String name() {
    return info().name();
  }

  @Override
  public String toString() {
    return name() + "=" + reading();
  }
}
