package io.rdmamap.placement;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.text.Gigabits;
import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * What a host's owner declares about its rails: which ports they are, or how many there are, and
 * how fast. It outranks whatever {@link Rails} would conclude from the hardware.
 *
 * <pre>{@code
 * Expectation eight = Expectation.none().withCount(8).withRate(400_000_000_000L);
 * }</pre>
 *
 * @param ports those that must be sound. Unless there is a count too, they are the rails.
 * @param count how many rails must be sound. No other port makes it up, and more rails are spare.
 * @param rate the least rate of a sound rail, in bits per second
 */
public record Expectation(ImmutableSet<PortId> ports, OptionalInt count, OptionalLong rate) {
  private static final Splitter ITEMS =
      Splitter.on(CharMatcher.is(',').or(CharMatcher.whitespace())).omitEmptyStrings();

  /** Refuses a count or a rate that is not positive. */
  public Expectation {
    count.ifPresent(
        n -> checkArgument(n > 0, "the number of expected ports is positive, not %s", n));
    rate.ifPresent(n -> checkArgument(n > 0, "the expected rate is positive, not %s", n));
  }

  /** Returns the expectation that declares nothing. */
  public static Expectation none() {
    return new Expectation(ImmutableSet.of(), OptionalInt.empty(), OptionalLong.empty());
  }

  /**
   * Parses the values of {@code --expect-ports} and {@code --expect-rate}. Either may be empty.
   *
   * @param ports a count, or ports such as {@code mlx5_0/1,mlx5_1/1}, or both
   * @param gigabits a rate in Gb/s, such as {@code 400}
   * @throws IllegalArgumentException if a value is neither
   */
  public static Expectation parse(String ports, String gigabits) {
    Expectation parsed = gigabits.isBlank() ? none() : none().withRate(Gigabits.parse(gigabits));
    for (String item : ITEMS.split(ports)) {
      Integer count = Ints.tryParse(item);
      checkArgument(
          count == null || parsed.count().orElse(count) == count,
          "expected one number of ports, not \"%s\"",
          ports);
      parsed =
          count == null ? parsed.withPorts(List.of(PortId.parse(item))) : parsed.withCount(count);
    }
    return parsed;
  }

  /** Returns this expectation with more ports. */
  public Expectation withPorts(Collection<PortId> more) {
    return new Expectation(ImmutableSet.copyOf(Iterables.concat(ports, more)), count, rate);
  }

  /** Returns this expectation with a number of rails. */
  public Expectation withCount(int rails) {
    return new Expectation(ports, OptionalInt.of(rails), rate);
  }

  /** Returns this expectation with a least rate. */
  public Expectation withRate(long bitsPerSecond) {
    return new Expectation(ports, count, OptionalLong.of(bitsPerSecond));
  }

  /** Returns the ports that are the rails, or none if the hardware is to tell. */
  ImmutableSet<PortId> namedRails() {
    return count.isPresent() ? ImmutableSet.of() : ports;
  }

  boolean declaresRails() {
    return count.isPresent() || !ports.isEmpty();
  }
}
