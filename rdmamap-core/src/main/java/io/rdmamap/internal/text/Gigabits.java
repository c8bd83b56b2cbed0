package io.rdmamap.internal.text;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A link's rate as people type and read it. */
public final class Gigabits {
  private static final Pattern RATE =
      Pattern.compile("(\\d{1,6}(?:\\.\\d{1,6})?) ?(?:[Gg](?:b(?:it)?(?:/s|/sec|ps)?)?)?");

  private Gigabits() {}

  /** Returns the bits per second of a figure in Gb/s. */
  public static long parse(String text) {
    Matcher matcher = RATE.matcher(text.strip());
    checkArgument(
        matcher.matches(), "expected a rate in Gb/s, such as 400 or 2.5, not \"%s\"", text);
    return new BigDecimal(matcher.group(1)).movePointRight(9).longValueExact();
  }

  /** Returns, for example, {@code 2.5 Gb/s}. */
  public static String format(long bitsPerSecond) {
    return BigDecimal.valueOf(bitsPerSecond, 9).stripTrailingZeros().toPlainString() + " Gb/s";
  }
}
