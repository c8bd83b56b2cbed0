package io.rdmamap.device;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A port's rate, as the kernel reports it. It does not tell whether the link is up: drivers report
 * a default rate for a port with no cable.
 *
 * @param bitsPerSecond the rate of all lanes together, in each direction. Some drivers report 0
 *     with no cable.
 * @param width the number of lanes
 * @param speed the name of the lane speed, such as {@code NDR}
 */
public record LinkRate(long bitsPerSecond, OptionalInt width, Optional<String> speed) {
  private static final String EXPECTED = "expected a rate such as 100 Gb/sec (4X EDR), not \"%s\"";
  private static final String UNIT = "gb/sec";

  /** Checks that no number is negative. */
  public LinkRate {
    checkArgument(
        bitsPerSecond >= 0 && width.orElse(0) >= 0, "a rate or its width is out of range");
  }

  /**
   * Parses sysfs's spelling: {@code 100 Gb/sec (4X EDR)}, {@code 10 Gb/sec (4X)} or {@code 0
   * GB/sec}.
   *
   * @throws IllegalArgumentException if the text is none of these
   */
  public static LinkRate parse(String text) {
    int unit = Ascii.toLowerCase(text).indexOf(UNIT);
    checkArgument(unit > 0, EXPECTED, text);
    String figure = text.substring(0, unit).strip();
    int dot = figure.indexOf('.');
    String fraction = dot < 0 ? "" : figure.substring(dot + 1);
    long whole = digits(dot < 0 ? figure : figure.substring(0, dot));
    long billionths = digits(fraction + "0".repeat(Math.max(0, 9 - fraction.length())));
    checkArgument(whole >= 0 && billionths >= 0, EXPECTED, text);

    OptionalInt width = OptionalInt.empty();
    String speed = "";
    String rest = text.substring(unit + UNIT.length()).strip();
    if (!rest.isEmpty()) {
      int x = rest.indexOf('X');
      checkArgument(rest.startsWith("(") && rest.endsWith(")") && x > 1, EXPECTED, text);
      long lanes = digits(rest.substring(1, x));
      checkArgument(lanes >= 0, EXPECTED, text);
      width = OptionalInt.of((int) lanes);
      speed = rest.substring(x + 1, rest.length() - 1).strip();
    }
    return new LinkRate(
        whole * 1_000_000_000L + billionths,
        width,
        speed.isEmpty() ? Optional.empty() : Optional.of(speed));
  }

  /** Returns the value of up to nine decimal digits, or -1. */
  private static long digits(String text) {
    long value = text.isEmpty() || text.length() > 9 ? -1 : 0;
    for (int i = 0; i < text.length() && value >= 0; i++) {
      char c = text.charAt(i);
      value = c >= '0' && c <= '9' ? value * 10 + (c - '0') : -1;
    }
    return value;
  }

  /** Returns the rate as sysfs spells it. */
  @Override
  public String toString() {
    String figure =
        BigDecimal.valueOf(bitsPerSecond(), 9).stripTrailingZeros().toPlainString() + " Gb/sec";
    return width().isEmpty()
        ? figure
        : figure + " (" + width().getAsInt() + "X" + speed().map(s -> " " + s).orElse("") + ")";
  }
}
