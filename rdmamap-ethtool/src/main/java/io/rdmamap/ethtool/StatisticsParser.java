package io.rdmamap.ethtool;

import com.google.common.base.CharMatcher;
import io.rdmamap.device.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code ethtool -S} text, with whatever terminals, pagers and people added to it. */
final class StatisticsParser {
  /** A name is at most 32 bytes, so a much longer line is something else. */
  private static final int MAX_LINE = 1024;

  private static final int MAX_PROBLEMS = 20;

  private static final CharMatcher SPACE = CharMatcher.whitespace();
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  /** Byte order marks, zero-width spaces, NUL and DOS's end of file. */
  private static final CharMatcher INVISIBLE = CharMatcher.anyOf("\ufeff\u200b\0\u001a");

  /** Colours from {@code grep --color}, and the other sequences that {@code script} records. */
  private static final Pattern ESCAPES = Pattern.compile("\\e\\[[0-?]*+[ -/]*+[@-~]");

  /**
   * What quoting, {@code grep -n}, {@code grep -H} or {@code pdsh} puts in front. The indentation
   * that follows tells it from a name with a colon, such as qede's "0: rcv_pkts".
   */
  private static final Pattern PREFIX =
      Pattern.compile(
          "(?:> ?)++|[^\\s:]++:(?:\\d++:)?(?= {5}|\\t)|\\d++-(?= {5}|\\t)|\\d++:(?=\\S)");

  /** A person's note after the value. */
  private static final Pattern REMARK =
      Pattern.compile("(:\\h*+\\d++)\\h++(?:#|//|<-|<=|\u2190).*");

  private static final CharMatcher REMARK_START = CharMatcher.anyOf("#/<\u2190");
  private static final Pattern COMMAND = Pattern.compile("\\bethtool\\h");

  private final String origin;
  private final List<Statistic> entries = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private int lineNumber;
  private int badLines;
  private @Nullable String lastOtherLine;
  private @Nullable String firstBadValue;

  private StatisticsParser(String origin) {
    this.origin = origin;
  }

  static Statistics parse(String text, String origin) {
    if (text.length() > Statistics.MAX_TEXT_BYTES) {
      throw EthtoolException.tooLarge(origin);
    }
    var parser = new StatisticsParser(origin);
    text.lines().forEach(parser::line);
    return parser.finish(text);
  }

  private void line(String raw) {
    lineNumber++;
    String line = raw.length() > MAX_LINE ? SPACE.trimTrailingFrom(raw) : raw;
    if (line.length() > MAX_LINE) {
      lastOtherLine = line;
      return;
    }
    line = INVISIBLE.removeFrom(line);
    if (line.indexOf('\u001b') >= 0) {
      line = ESCAPES.matcher(line).replaceAll("");
    }
    if (REMARK_START.matchesAnyOf(line)) {
      line = REMARK.matcher(line).replaceFirst("$1");
    }
    if (!SPACE.matchesAllOf(line) && !statistic(withoutPrefix(line))) {
      lastOtherLine = line;
    }
  }

  private static String withoutPrefix(String line) {
    if (isIndented(line)) {
      return line;
    }
    Matcher prefix = PREFIX.matcher(line);
    if (prefix.lookingAt() && line.indexOf(':', prefix.end()) >= 0) {
      return line.substring(prefix.end());
    }
    return line;
  }

  /** Takes the line if it is a statistic, sound or not. */
  private boolean statistic(String line) {
    int colon = line.lastIndexOf(':');
    if (colon < 0) {
      return false;
    }
    String name = SPACE.trimFrom(line.substring(0, colon));
    String value = SPACE.trimFrom(line.substring(colon + 1));
    if (!isIndented(line) && (name.isEmpty() || name.startsWith("#") || isCommand(line))) {
      return false;
    }
    boolean spaced = colon + 1 < line.length() && SPACE.matches(line.charAt(colon + 1));
    if (!spaced && !isWord(name)) {
      return false; // A time of day, or a prompt such as root@node:~#
    }
    if (!value.isEmpty() && DIGIT.matchesAllOf(value)) {
      try {
        entries.add(new Statistic(name, Long.parseUnsignedLong(value)));
      } catch (NumberFormatException e) {
        badValue(name, value, "is over 2^64-1");
      }
      return true;
    }
    // Prose has colons too. Nearly every statistic, and every lane's, has an underscore.
    if (isWord(name) && name.indexOf('_') >= 0) {
      badValue(name, value, "is not an unsigned decimal number");
      return true;
    }
    return false;
  }

  private static boolean isIndented(String line) {
    return SPACE.matches(line.charAt(0));
  }

  private static boolean isCommand(String line) {
    return line.contains("ethtool") && COMMAND.matcher(line).find();
  }

  private static boolean isWord(String name) {
    return !name.isEmpty()
        && Character.isLetter(name.charAt(0))
        && name.chars().allMatch(c -> Character.isLetterOrDigit(c) || "_.-".indexOf(c) >= 0);
  }

  private void badValue(String name, String value, String why) {
    if (++badLines > MAX_PROBLEMS) {
      return;
    }
    String message =
        "line "
            + lineNumber
            + ": "
            + Excerpt.quote(name)
            + " has the value "
            + Excerpt.quote(value)
            + ", which "
            + why;
    problems.add(malformed(message));
    if (firstBadValue == null) {
      firstBadValue = message;
    }
  }

  private Statistics finish(String text) {
    if (entries.isEmpty()) {
      throw new EthtoolException(
          EthtoolException.Reason.NO_STATISTICS,
          origin + " holds no ethtool statistics: " + whyEmpty(text));
    }
    if (badLines > MAX_PROBLEMS) {
      problems.add(malformed((badLines - MAX_PROBLEMS) + " more lines have bad values"));
    }
    return Statistics.create(entries, problems);
  }

  private String whyEmpty(String text) {
    if (firstBadValue != null) {
      return firstBadValue;
    }
    if (lastOtherLine == null) {
      return "it is empty";
    }
    if (text.indexOf('\0') >= 0) {
      return "it is binary, not text";
    }
    // The last line is where ethtool's own complaint would be.
    return "expected lines such as \"rx_prio3_bytes: 42\" from ethtool -S, but it ends with "
        + Excerpt.quote(SPACE.trimFrom(lastOtherLine));
  }

  private Problem malformed(String message) {
    return Problem.builder(Problem.Kind.MALFORMED, origin, message)
        .aspect(Problem.Aspect.LANES)
        .build();
  }
}
