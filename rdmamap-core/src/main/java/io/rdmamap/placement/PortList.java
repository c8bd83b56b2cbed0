package io.rdmamap.placement;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads the {@code name:port,...} lists that NCCL and UCX share, and keeps track of positions. */
final class PortList {
  private static final int MAX_LENGTH = 65_536;

  /** UCX drops what comes after as many, and says nothing. */
  private static final int MAX_EXPANDED = 128;

  private static final int MAX_QUOTED = 200;
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  private static final CharMatcher NAME =
      CharMatcher.inRange('!', '~').and(CharMatcher.noneOf(",:;/^=*\"'[]"));

  /** In a typed list a quote or a space is a slip. In a device's name both libraries take it. */
  private static final CharMatcher WRITABLE = NAME.or(CharMatcher.anyOf(" ;\"'"));

  private final String variable;
  private final String text;
  private final int end;
  private final boolean hasRanges;
  private int at;

  /** Where the latest range starts, or -1. */
  private int lastRange = -1;

  PortList(String variable, String text, boolean hasRanges) {
    checkArgument(
        text.length() <= MAX_LENGTH, "%s is longer than %s characters", variable, MAX_LENGTH);
    this.variable = variable;
    this.text = text;
    this.hasRanges = hasRanges;
    this.at = text.length() - text.stripLeading().length();
    this.end = Math.max(at, text.stripTrailing().length());
  }

  /** Passes over a character, if it comes next. */
  boolean skip(char c) {
    boolean found = at < end && text.charAt(at) == c;
    at += found ? 1 : 0;
    return found;
  }

  /**
   * Reads the rest. Each entry may have {@code extras} numbers after its port, which are dropped.
   */
  List<DeviceFilter.Term> terms(Function<String, DeviceFilter.Term> toTerm, int extras) {
    List<DeviceFilter.Term> terms = new ArrayList<>();
    while (at < end) {
      if (skip(',')) {
        continue;
      }
      int entry = at;
      List<String> names = expand(NAME, entry);
      if (names.contains("")) {
        throw error("a device name");
      }
      List<DeviceFilter.Term> named = names.stream().map(toTerm).toList();
      for (int field = 0; field <= extras && skip(':'); field++) {
        boolean leftEmpty = field < extras && text.startsWith(":", at);
        if (!leftEmpty && field == 0) {
          List<Integer> ports = ports(entry);
          named = named.stream().flatMap(term -> ports.stream().map(term::port)).toList();
        } else if (!leftEmpty) {
          number("a number");
        }
      }
      if (at < end && !skip(',')) {
        throw error("a comma");
      }
      terms.addAll(named);
      checkExpansion(lastRange < 0 ? 0 : terms.size());
    }
    return terms;
  }

  /** Reads a word, or all those that it stands for if it holds its entry's one range. */
  private List<String> expand(CharMatcher matcher, int entry) {
    String prefix = take(matcher);
    if (!hasRanges || lastRange >= entry || !skip('[')) {
      return List.of(prefix);
    }
    lastRange = at - 1;
    int first = number("a number, as in [0-3],");
    if (!skip('-')) {
      throw error("'-', as in [0-3],");
    }
    int second = at;
    int last = number("a number, as in [0-3],");
    if (last < first) {
      at = second;
      throw error("a number of at least " + first);
    } else if (!skip(']')) {
      throw error("']'");
    }
    checkExpansion(last - first + 1L);
    String suffix = take(matcher);
    return IntStream.rangeClosed(first, last).mapToObj(n -> prefix + n + suffix).toList();
  }

  private void checkExpansion(long entries) {
    checkArgument(
        entries <= MAX_EXPANDED,
        "%s: with the range at position %s the list has over %s entries, and UCX would drop the rest",
        variable,
        lastRange + 1,
        MAX_EXPANDED);
  }

  private List<Integer> ports(int entry) {
    int start = at;
    return expand(DIGITS, entry).stream().map(port -> parse(port, start, "a port number")).toList();
  }

  private int number(String expected) {
    int start = at;
    return parse(take(DIGITS), start, expected);
  }

  private int parse(String digits, int start, String expected) {
    Integer number = Ints.tryParse(digits);
    if (number == null) {
      at = start;
      throw error(expected);
    }
    return number;
  }

  private String take(CharMatcher matcher) {
    int start = at;
    while (at < end && matcher.matches(text.charAt(at))) {
      at++;
    }
    return text.substring(start, at);
  }

  IllegalArgumentException error(String expected) {
    String quoted = Ascii.truncate(text, MAX_QUOTED, "...");
    return new IllegalArgumentException(
        "%s: expected %s at position %s of \"%s\", but found %s"
            .formatted(variable, expected, at + 1, quoted, found()));
  }

  private String found() {
    if (at >= end) {
      return "the end";
    }
    int c = text.codePointAt(at);
    return switch (c) {
      case ' ' -> "a space, which would become part of the name";
      case '^', '=' -> "'" + (char) c + "', which is out of place there";
      case '/' -> "'/': a port follows a colon";
      case '[' -> hasRanges ? "'[': an entry may have one range" : "'[': there are no ranges";
      case '*' -> "'*': there are no wildcards";
      default ->
          c > ' ' && c <= '~' ? "'" + (char) c + "'" : String.format(Locale.ROOT, "U+%04X", c);
    };
  }

  static boolean canSpell(PortId port) {
    return WRITABLE.matchesAllOf(port.device());
  }

  /** Writes ports in the order given, each once. */
  static String format(String variable, Collection<PortId> ports) {
    for (PortId port : ports) {
      checkArgument(canSpell(port), "%s cannot spell the name \"%s\"", variable, port.device());
    }
    return ports.stream()
        .distinct()
        .map(port -> port.device() + ":" + port.number())
        .collect(joining(","));
  }
}
