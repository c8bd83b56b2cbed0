package io.rdmamap.ethtool;

import static io.rdmamap.ethtool.PastedLine.SPACE;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.text.Pasted;
import io.rdmamap.internal.text.Printable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code ethtool -S} text, with whatever terminals, pagers and people added to it. */
final class StatisticsParser {
  /** A name is at most 32 bytes, so a much longer line is something else. */
  private static final int MAX_LINE = 1024;

  private static final int MAX_PROBLEMS = 20;

  /** Zero-width spaces and DOS's end of file. */
  private static final CharMatcher INVISIBLE = CharMatcher.anyOf("\u200b\u001a");

  /** A person's note after the value. */
  private static final Pattern REMARK =
      Pattern.compile("(:\\h*+\\d++)\\h++(?:#|//|<-|<=|\u2190).*");

  private static final CharMatcher REMARK_START = CharMatcher.anyOf("#/<\u2190");
  private static final Pattern NUMBER = Pattern.compile("(?<!\\w)\\d");

  /** The name at the end of a line that lost its indentation, with its queue if it has one. */
  private static final Pattern LAST_WORD =
      Pattern.compile("(?<![\\w.])(?:\\[\\d++]: |[rt]x-)?[\\w.]++$");

  private final String origin;
  private final List<Statistic> entries = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private final InterfaceClues clues = new InterfaceClues();
  private final BitSet unindented = new BitSet();
  private boolean hasPrefixes;
  private int lineNumber;
  private int badLines;
  private @Nullable String lastOtherLine;

  private StatisticsParser(String origin) {
    this.origin = origin;
  }

  static Statistics parse(String text, String origin) {
    if (text.length() > Statistics.MAX_TEXT_BYTES) {
      throw Statistics.tooLarge(origin);
    }
    var parser = new StatisticsParser(origin);
    // Without its NULs, UTF-16 that has no byte order mark reads as it should.
    text.replace("\0", "").lines().forEach(parser::line);
    return parser.finish(text);
  }

  private void line(String raw) {
    lineNumber++;
    String line = raw.length() > MAX_LINE ? SPACE.trimTrailingFrom(raw) : raw;
    if (line.length() > MAX_LINE) {
      other(line.substring(line.length() - MAX_LINE));
      return;
    }
    // Markdown editors escape each underscore.
    line = INVISIBLE.removeFrom(Pasted.undecorated(line)).replace("\\_", "_");
    if (REMARK_START.matchesAnyOf(line)) {
      line = REMARK.matcher(line).replaceFirst("$1");
    }
    line = SPACE.and(CharMatcher.isNot('\t')).replaceFrom(line, ' ');
    if (!line.isBlank() && !statistic(line)) {
      other(line);
    }
  }

  /** Takes the line if it is a statistic, sound or not. */
  private boolean statistic(String text) {
    PastedLine line = PastedLine.parse(text);
    // Prose has colons too. Nearly every statistic, and every lane's, has an underscore.
    if (line == null || !(line.hasNumber() || (line.isWord() && line.name().indexOf('_') >= 0))) {
      return false;
    } else if (!line.hasNumber()) {
      badValue(line, "is not an unsigned decimal number");
      return true;
    }
    try {
      entries.add(new Statistic(line.name(), Long.parseUnsignedLong(line.value())));
    } catch (NumberFormatException e) {
      badValue(line, "is over 2^64-1");
      return true;
    }
    unindented.set(entries.size() - 1, !line.isIndented());
    if (line.isLane()) {
      hasPrefixes |= !line.isIndented() && !line.prefix().isBlank();
      clues.lane(line).ifPresent(this::refuse);
    }
    clues.statistic().ifPresent(this::refuse);
    if (PastedLine.lanesNamedIn(line.isLane() ? line.prefix() : text) > 0 && !isFileName(line)) {
      unused(text);
    }
    return true;
  }

  /** With grep, a prefix can be a file that was named after the statistic. */
  private static boolean isFileName(PastedLine line) {
    return line.isLane() && !NUMBER.matcher(line.prefix()).find();
  }

  private void other(String line) {
    lastOtherLine = line;
    clues.other(line);
    if (PastedLine.lanesNamedIn(line) > 0
        && NUMBER.matcher(line).find()
        && !PastedLine.isCommand(line)) {
      unused(line);
    }
  }

  private void refuse(String clue) {
    String where = " seems to hold two interfaces or runs (line " + lineNumber + ": " + clue + ")";
    String advice =
        "; save each in a file of its own or, if they are one, delete what stands between them";
    throw new RdmaException(origin + where + advice);
  }

  private void unused(String line) {
    badLine(
        Printable.quote(line.strip())
            + " names a lane's statistic that was not used; expected a line that ends like \"rx_prio3_pause: 42\"");
  }

  private void badValue(PastedLine line, String why) {
    String value = Printable.quote(line.value());
    badLine(Printable.quote(line.name()) + " has the value " + value + ", which " + why);
  }

  private void badLine(String why) {
    if (++badLines <= MAX_PROBLEMS) {
      problems.add(malformed("line " + lineNumber + ": " + why));
    }
  }

  /** The lanes showed that the lines have prefixes, so the other names have them too. */
  private void removePrefix(int index) {
    Statistic entry = entries.get(index);
    Matcher word = LAST_WORD.matcher(entry.name());
    if (word.find() && word.group().indexOf('_') >= 0) {
      entries.set(index, new Statistic(word.group(), entry.unsignedValue()));
    }
  }

  private Statistics finish(String text) {
    if (entries.isEmpty()) {
      throw new RdmaException(
          Problem.Kind.UNSUPPORTED,
          origin + " holds no ethtool statistics: " + whyEmpty(text),
          null);
    }
    if (hasPrefixes) {
      unindented.stream().forEach(this::removePrefix);
    }
    if (badLines > MAX_PROBLEMS) {
      problems.add(malformed((badLines - MAX_PROBLEMS) + " more lines have bad values"));
    }
    return new Statistics(ImmutableList.copyOf(entries), ImmutableList.copyOf(problems));
  }

  private String whyEmpty(String text) {
    if (!problems.isEmpty()) {
      return problems.get(0).message();
    }
    if (lastOtherLine == null) {
      return "it is empty";
    }
    if (text.indexOf('\0') >= 0) {
      return "it is binary, not text";
    }
    // The last line is where ethtool's own complaint would be.
    return "expected lines such as \"rx_prio3_bytes: 42\" from ethtool -S, but it ends with "
        + Printable.quote(SPACE.trimFrom(lastOtherLine));
  }

  private Problem malformed(String message) {
    return Problem.of(Problem.Kind.MALFORMED, origin, message).withAspect(Problem.Aspect.LANES);
  }
}
