package io.rdmamap.cli.internal.command;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Parses the length of an interval. */
public final class Intervals {
  private static final Pattern SPELLING =
      Pattern.compile("(\\d{1,9}(?:\\.\\d{0,9})?|\\.\\d{1,9}) ?(ms|s|m|h|)");
  private static final ImmutableMap<String, Double> NANOS =
      ImmutableMap.of("ms", 1e6, "", 1e9, "s", 1e9, "m", 60e9, "h", 3600e9);

  private Intervals() {}

  public static Duration parse(String text) {
    Matcher matcher = SPELLING.matcher(Ascii.toLowerCase(text.strip()));
    double nanos =
        matcher.matches()
            ? Double.parseDouble(matcher.group(1)) * requireNonNull(NANOS.get(matcher.group(2)))
            : 0;
    if (nanos < 1e6 || nanos > 24 * 3600e9) {
      throw new CommandLine.TypeConversionException(
          "expected a time from 1ms to 24h, such as 2, 0.5, 250ms or 1m, not '" + text + "'");
    }
    return Duration.ofNanos(Math.round(nanos));
  }
}
