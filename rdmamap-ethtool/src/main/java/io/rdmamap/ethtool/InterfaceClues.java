package io.rdmamap.ethtool;

import io.rdmamap.internal.text.Printable;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Notices that lanes in one text are of two interfaces or hosts: by the headings and commands above
 * them, or by the words before them on their lines. Where their names differ, nothing else would
 * show it.
 */
final class InterfaceClues {
  private static final int LONGEST_HEADING_WORDS = 4;
  private static final Optional<String> SECOND_HEADER = Optional.of("a second \"NIC statistics:\"");
  private static final Pattern ASKED =
      Pattern.compile("ethtool\\h++(?:-S|--statistics)\\h++([\\w.@-]++)");
  private static final Pattern HOST =
      Pattern.compile(
          "(?:@|\\b(?:ssh|exec)\\h++(?:-\\S++\\h++)*+(?:\\S+@)?|^(?=\\p{L}[\\w.-]*+[:$#]))([\\w.-]++)");

  private static final String PLACE =
      "(?i:interface|netdev|adapter|nic|port|host|node|server|rank)";

  /** PCI, IPv4 and IPv6. */
  private static final String ADDRESS =
      "(?<![.:])(?:\\p{XDigit}{4,8}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.[0-7]"
          + "|(?:(?:0|[1-9]\\d{0,2})\\.){3}(?:0|[1-9]\\d{0,2})"
          + "|(?:\\p{XDigit}{1,4}:){1,7}+(?::\\p{XDigit}{1,4})++"
          + "|(?:\\p{XDigit}{1,4}:){7}\\p{XDigit}{1,4})(?!\\w)";

  /** Times, line numbers and process IDs start with a digit, and so are no names. */
  private static final String NAME = "\\p{L}[\\w.]*+(?:-(?!\\d\\d:\\d\\d:\\d)\\w[\\w.]*+)*+";

  private static final String NUMBER = "\\h++#?\\d++(?![:.]?\\w)";
  private static final Pattern WORD =
      Pattern.compile("(?<!\\w)(?:" + ADDRESS + "|" + PLACE + NUMBER + "|" + NAME + ")");
  private static final Pattern HEADING_WORD =
      Pattern.compile("(?<!\\w)(?:" + ADDRESS + "|" + NAME + "(?:" + NUMBER + ")?)");

  /** A word with a digit, as most hosts and interfaces have, other than a statistic's. */
  private static final Pattern NUMBERED = Pattern.compile("(?!.*(?:prio|[rt]x_)).*\\d.*");

  private static final Pattern TITLE = Pattern.compile("\\h*+(?:#|==|--|\\*\\*)");
  private static final Pattern INTRODUCTION = Pattern.compile(":\\h*+$|\\b" + PLACE + "\\b");

  /** How grep numbers a line of context, unless the number ends the file's name. */
  private static final Pattern CONTEXT = Pattern.compile("-\\d++-\\h*+$");

  private String heading = "";
  private String introduction = "";
  private boolean isAsked;
  private int outputs;
  private String askedFor = "";
  private String lastAskedFor = "";
  private int headers;
  private int lastHeaders = -1;

  /** The hosts and interfaces that were named since the last lane, and before it. */
  private final Set<String> named = new LinkedHashSet<>();

  private final Set<String> namedBefore = new LinkedHashSet<>();
  private @Nullable Place last;

  private record Place(String heading, String introduction, int output, List<String> prefixes) {}

  /** Takes a line that is no statistic. */
  void other(String line) {
    Matcher asked = ASKED.matcher(line);
    if (asked.find()) {
      heading = asked.group(1);
      askedFor = heading;
      isAsked = true;
      named.add(heading);
      HOST.matcher(line)
          .region(0, asked.start())
          .results()
          .forEach(host -> named.add(host.group(1)));
    } else if (line.contains("statistics:")) {
      // A command names its interface, so running it twice is no second one.
      outputs += isAsked ? 0 : 1;
      headers += !isAsked && line.contains("NIC statistics:") ? 1 : 0;
      isAsked = false;
    } else if (!line.contains("```") && !isAsked) {
      words(WORD, line).stream().filter(NUMBERED.asMatchPredicate()).forEach(named::add);
      List<String> words = words(HEADING_WORD, line);
      if (words.size() > LONGEST_HEADING_WORDS && !TITLE.matcher(line).lookingAt()) {
        introduction = INTRODUCTION.matcher(line).find() ? String.join(" ", words) : introduction;
      } else if (!words.isEmpty()) {
        heading = String.join(" ", words);
      }
    }
  }

  /** Takes a lane's statistic, and returns what sets it apart from the one before, if anything. */
  Optional<String> lane(PastedLine line) {
    Place before = last;
    Place now = new Place(heading, introduction, outputs, readings(line.prefix()));
    Optional<String> renamed = takeNames();
    last = now;
    isAsked = false;
    if (before == null) {
      return Optional.empty();
    }
    return differ(before.prefixes.get(0), now.prefixes.get(0))
        .filter(why -> Collections.disjoint(before.prefixes, now.prefixes))
        .or(() -> differ(before.heading, now.heading))
        .or(() -> renamed)
        .or(() -> differ(before.introduction, now.introduction))
        .or(() -> SECOND_HEADER.filter(why -> before.output != now.output));
  }

  /**
   * Takes any statistic. Beyond lanes only ethtool's own signs count, since prose can pass for one.
   */
  Optional<String> statistic() {
    Optional<String> clue =
        lastHeaders >= 0 && lastHeaders != headers ? SECOND_HEADER : differ(lastAskedFor, askedFor);
    lastAskedFor = askedFor;
    lastHeaders = headers > 0 ? headers : -1;
    return clue;
  }

  /** One name must have taken another's place: a paste may well lack its first prompt. */
  private Optional<String> takeNames() {
    String come = firstOf(named, namedBefore);
    String gone = firstOf(namedBefore, named);
    namedBefore.addAll(named);
    named.clear();
    return differ(gone, come);
  }

  private static String firstOf(Set<String> names, Set<String> except) {
    return names.stream().filter(name -> !except.contains(name)).findFirst().orElse("");
  }

  private static List<String> readings(String prefix) {
    return List.of(
        String.join(" ", words(WORD, prefix)),
        String.join(" ", words(WORD, CONTEXT.matcher(prefix).replaceFirst(""))));
  }

  private static Optional<String> differ(String before, String now) {
    return before.isEmpty() || now.isEmpty() || before.equals(now)
        ? Optional.empty()
        : Optional.of(Printable.quote(now) + " after " + Printable.quote(before));
  }

  private static List<String> words(Pattern word, String text) {
    return text.isEmpty()
        ? List.of()
        : word.matcher(text).results().map(MatchResult::group).toList();
  }
}
