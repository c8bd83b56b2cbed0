package io.rdmamap.counter;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.auto.value.AutoValue;
import java.math.BigInteger;

/** One counter's raw reading, with its meaning. */
@AutoValue
public abstract class Counter {
  /** The {@link #source()} of a counter that was read from a file. */
  public static final String SYSFS = "sysfs";

  Counter() {}

  static Counter create(CounterInfo info, Reading reading, String source) {
    return new AutoValue_Counter(info, reading, source);
  }

  /**
   * Returns a counter, whose reading is flagged as saturated if it stands at the ceiling.
   *
   * @throws IllegalArgumentException if the number does not fit in 64 bits
   */
  public static Counter of(CounterInfo info, Reading reading, String source) {
    BigInteger raw = reading.value().orElse(BigInteger.ZERO);
    checkArgument(raw.bitLength() <= Long.SIZE, "%s does not fit in 64 bits: %s", info, raw);
    return new AutoValue_Counter(
        info, reading.withSaturation(info.isSaturatedAt(raw.longValue())), source);
  }

  /** What the counter means. */
  public abstract CounterInfo info();

  /** The raw value, in the unit that {@link #info()} gives. */
  public abstract Reading reading();

  /** Where the value came from: {@link #SYSFS}, {@code umad}, or a {@link CounterSource}'s name. */
  public abstract String source();

  /** Returns the file's name. */
  public final String name() {
    return info().name();
  }

  @Override
  public final String toString() {
    return name() + "=" + reading();
  }
}
