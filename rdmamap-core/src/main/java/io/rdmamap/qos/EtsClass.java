package io.rdmamap.qos;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableSortedSet;
import java.util.OptionalLong;

/**
 * One of an adapter's transmit queues under enhanced transmission selection, {@code tc} in tools.
 *
 * @param number the class's number, from 0
 * @param priorities the priorities that it carries
 * @param algorithm how it competes
 * @param percent its share of the link, which counts only under {@link Algorithm#ETS}
 * @param maxBitsPerSecond its rate limit; empty if it has none, or the driver does not say
 */
public record EtsClass(
    int number,
    ImmutableSortedSet<Integer> priorities,
    Algorithm algorithm,
    int percent,
    OptionalLong maxBitsPerSecond) {
  /** Checks the priorities. */
  public EtsClass {
    priorities = Limits.priorities(priorities);
  }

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

  @Override
  public String toString() {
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
