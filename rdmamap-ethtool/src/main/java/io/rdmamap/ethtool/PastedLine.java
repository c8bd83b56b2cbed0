package io.rdmamap.ethtool;

import com.google.common.base.CharMatcher;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of pasted text that ends in a name and a value. No list of prefixes could be complete, so
 * the name is found from the end: after ethtool's own indentation or, where that was lost, as a
 * lane's known name.
 *
 * @param prefix what a log, {@code grep} or a person put before the name
 * @param isIndented whether indentation showed where the name starts
 */
record PastedLine(String prefix, String name, String value, boolean isIndented) {
  /** U+FFFD is what a no-break space becomes in a file that is not UTF-8. */
  static final CharMatcher SPACE = CharMatcher.whitespace().or(CharMatcher.is('\ufffd'));

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final String INDENT = "     ";
  private static final int LONGEST_NAME = 32;

  private static final Pattern TOKEN = Pattern.compile("\\w++(?:\\.\\w++)*+");
  private static final Pattern COMMAND = Pattern.compile("\\b(?:ethtool|[ez]?grep)\\h");

  private static final Pattern QUEUE = Pattern.compile("\\h*+\\[\\d++]: ");

  /** A name and a number, perhaps dressed as Markdown, a table's row or JSON. */
  private static final Pattern DRESSED =
      Pattern.compile("(?<![\\w.])([\\w.]++)[`*\"]*+\\h*+[:|=][`*\\h]*+(\\d++)[`*\",|\\h]*+$");

  /**
   * Marks such as {@code > } or {@code 12:}, but not a queue's number, as in {@code 0: rcv_pkts}.
   */
  private static final Pattern MARKS =
      Pattern.compile("\\P{L}*(?:[^\\w\\s]|[^\\w:]\\s)(?=\\p{L}[\\w.]*+$)");

  /** Returns null if the line is something else. */
  static @Nullable PastedLine parse(String line) {
    PastedLine plain = plain(line);
    if (plain != null
        && plain.hasNumber()
        && (plain.isLane() || line.startsWith(INDENT + plain.name))) {
      return plain;
    }
    Matcher dressed = DRESSED.matcher(line);
    int start = line.indexOf('_') >= 0 && dressed.find() ? startOfLane(dressed.group(1)) : -1;
    boolean isWholeName = plain != null && plain.isIndented && plain.isWord();
    if (start == 0 || (start > 0 && !isWholeName)) {
      var lane =
          new PastedLine(
              line.substring(0, dressed.start() + start),
              dressed.group(1).substring(start),
              dressed.group(2),
              false);
      // bnxt_en puts a queue's number before names of its own.
      return lane.isComment() || QUEUE.matcher(lane.prefix).matches() ? plain : lane;
    }
    return plain;
  }

  /**
   * Returns where a lane's name starts in a word, or -1. A prefix that ends in a letter or digit,
   * as an escaped tab does, sticks to the name. After a dot or an underscore it may be another
   * counter's.
   */
  private static int startOfLane(String word) {
    for (int i = 0; i < word.length() && Character.isLetterOrDigit(word.charAt(i)); i++) {
      if (Spellings.of(word.substring(i)) != null) {
        return i;
      }
    }
    return -1;
  }

  private static @Nullable PastedLine plain(String line) {
    int colon = line.lastIndexOf(':');
    if (colon < 0) {
      return null;
    }
    String head = SPACE.trimTrailingFrom(line.substring(0, colon));
    int start = Math.max(head.lastIndexOf("    "), head.lastIndexOf('\t'));
    boolean isIndented = start >= 0 || SPACE.matches(line.charAt(0));
    if (!isIndented) {
      if (head.isEmpty() || isCommand(line)) {
        return null;
      }
      Matcher marks = MARKS.matcher(head);
      start = marks.lookingAt() && head.indexOf('_', marks.end()) >= 0 ? marks.end() : 0;
    }
    start = Math.max(start, 0);
    var found =
        new PastedLine(
            head.substring(0, start),
            SPACE.trimFrom(head.substring(start)),
            SPACE.trimFrom(line.substring(colon + 1)),
            isIndented);
    boolean spaced = colon + 1 < line.length() && SPACE.matches(line.charAt(colon + 1));
    // Without the space it is a time of day, or a prompt such as root@node:~#
    return found.isComment() || line.startsWith("#") || !(spaced || found.isWord()) ? null : found;
  }

  /** Returns how often a line names a lane's statistic. */
  static int lanesNamedIn(String line) {
    int count = 0;
    for (Matcher token = TOKEN.matcher(line); token.find(); ) {
      String word = token.group();
      if (Spellings.of(word) != null || endsInAPrioritysName(word)) {
        count++;
      }
    }
    return count;
  }

  /** As the end of a longer name, one as short as rx_pause may well be another counter's. */
  private static boolean endsInAPrioritysName(String word) {
    for (int i = Math.max(0, word.length() - LONGEST_NAME - 1); i < word.length(); i++) {
      if (word.charAt(i) == '.' || word.charAt(i) == '_') {
        Spellings.Meaning end = Spellings.of(word.substring(i + 1));
        if (end != null && end.slot() < Spellings.PRIORITIES) {
          return true;
        }
      }
    }
    return false;
  }

  static boolean isCommand(String line) {
    return COMMAND.matcher(line).find();
  }

  boolean isLane() {
    return Spellings.of(name) != null;
  }

  boolean hasNumber() {
    return !value.isEmpty() && DIGIT.matchesAllOf(value);
  }

  boolean isWord() {
    return !name.isEmpty()
        && Character.isLetter(name.charAt(0))
        && name.chars().allMatch(c -> Character.isLetterOrDigit(c) || "_.-".indexOf(c) >= 0);
  }

  private boolean isComment() {
    return SPACE.trimFrom(prefix).equals("#");
  }
}
