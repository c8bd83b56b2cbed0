package io.rdmamap.cli.internal.host;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the rate of a link as people type it. */
public final class Rates {
  private static final Pattern RATE =
      Pattern.compile("(\\d{1,6}(?:\\.\\d{1,6})?) ?(?:[Gg](?:b(?:it)?(?:/s|/sec|ps)?)?)?");

  private Rates() {}

  /** Returns the bits per second of a figure in Gb/s. */
  public static long parse(String text) {
    Matcher matcher = RATE.matcher(text.strip());
    checkArgument(
        matcher.matches(), "expected a rate in Gb/s, such as 400 or 2.5, not \"%s\"", text);
    return new BigDecimal(matcher.group(1)).movePointRight(9).longValueExact();
  }
}
