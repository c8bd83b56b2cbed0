package io.rdmamap.ethtool;

import io.rdmamap.internal.text.Printable;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Notices that lanes in one text are of two interfaces or hosts: by the headings above them, or by
 * the words before them on their lines. Where their names differ, nothing else would show it.
 */
final class InterfaceClues {
  private static final int LONGEST_HEADING_WORDS = 4;
  private static final Pattern ASKED =
      Pattern.compile("ethtool\\h++(?:-S|--statistics)\\h++([\\w.@-]++)");

  /** Times, line numbers and process IDs start with a digit, and so are no words. */
  private static final Pattern WORD =
      Pattern.compile("(?<!\\w)\\p{L}[\\w.]*+(?:-\\p{L}[\\w.]*+)*+");

  private String heading = "";
  private boolean isAsked;
  private int outputs;

  private @Nullable Place last;

  private record Place(String heading, int output, String prefix) {}

  /** Takes a line that is no statistic. */
  void other(String line) {
    Matcher asked = ASKED.matcher(line);
    if (asked.find()) {
      heading = asked.group(1);
      isAsked = true;
    } else if (line.contains("statistics:")) {
      // A command names its interface, so running it twice is no second one.
      outputs += isAsked ? 0 : 1;
      isAsked = false;
    } else if (!line.contains("```") && !isAsked) {
      List<String> words = words(line);
      if (!words.isEmpty() && words.size() <= LONGEST_HEADING_WORDS) {
        heading = String.join(" ", words);
      }
    }
  }

  /** Takes a lane's statistic, and returns what sets it apart from the one before, if anything. */
  Optional<String> lane(PastedLine line) {
    Place before = last;
    Place now = new Place(heading, outputs, String.join(" ", words(line.prefix())));
    last = now;
    isAsked = false;
    if (before == null) {
      return Optional.empty();
    }
    return differ(before.prefix, now.prefix)
        .or(() -> differ(before.heading, now.heading))
        .or(
            () ->
                Optional.of("a second \"NIC statistics:\"")
                    .filter(why -> before.output != now.output));
  }

  private static Optional<String> differ(String before, String now) {
    return before.isEmpty() || now.isEmpty() || before.equals(now)
        ? Optional.empty()
        : Optional.of(Printable.quote(now) + " after " + Printable.quote(before));
  }

  private static List<String> words(String text) {
    return text.isEmpty()
        ? List.of()
        : WORD.matcher(text).results().map(MatchResult::group).toList();
  }
}
