package io.rdmamap.qos;

import com.google.auto.value.AutoValue;
import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableSortedSet;
import java.util.OptionalLong;

/**
 * One of an adapter's transmit queues under enhanced transmission selection, {@code tc} in tools.
 */
@AutoValue
public abstract class EtsClass {
  /** How a class competes for the link. Later releases may add algorithms. */
  public enum Algorithm {
    /** It is served before lower classes, and may starve them. */
    STRICT,
    /** A credit-based shaper. */
    CREDIT_BASED,
    /** It has a guaranteed share. */
    ETS,
    /** The vendor's own. */
    VENDOR,
    /** One that this release does not know. */
    UNKNOWN
  }

  EtsClass() {}

  /** Returns a class with these properties. */
  public static EtsClass of(
      int number,
      Iterable<Integer> priorities,
      Algorithm algorithm,
      int percent,
      OptionalLong maxBitsPerSecond) {
    return new AutoValue_EtsClass(
        number, Limits.priorities(priorities), algorithm, percent, maxBitsPerSecond);
  }

  /** The class's number, from 0. */
  public abstract int number();

  /** The priorities that it carries. */
  public abstract ImmutableSortedSet<Integer> priorities();

  /** How it competes. */
  public abstract Algorithm algorithm();

  /** Its share of the link, which counts only under {@link Algorithm#ETS}. */
  public abstract int percent();

  /** Its rate limit; empty if it has none, or the driver does not say. */
  public abstract OptionalLong maxBitsPerSecond();

  @Override
  public final String toString() {
    return "class "
        + number()
        + " (priorities "
        + Joiner.on(',').join(priorities())
        + ") "
        + algorithm()
        + (algorithm() == Algorithm.ETS ? " " + percent() + "%" : "")
        + (maxBitsPerSecond().isPresent()
            ? " up to " + maxBitsPerSecond().getAsLong() / 1_000_000 + " Mb/s"
            : "");
  }
}
