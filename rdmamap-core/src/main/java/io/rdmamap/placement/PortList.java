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

/** Reads the {@code name:port,...} lists that NCCL and UCX share, and keeps track of positions. */
final class PortList {
  private static final int MAX_LENGTH = 65_536;
  private static final int MAX_QUOTED = 200;
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  private static final CharMatcher NAME =
      CharMatcher.inRange('!', '~').and(CharMatcher.noneOf(",:;/^=*\"'"));

  private final String variable;
  private final String text;
  private final int end;
  private int at;

  PortList(String variable, String text) {
    checkArgument(
        text.length() <= MAX_LENGTH, "%s is longer than %s characters", variable, MAX_LENGTH);
    this.variable = variable;
    this.text = text;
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
      String name = take(NAME);
      if (name.isEmpty()) {
        throw error("a device name");
      }
      DeviceFilter.Term term = toTerm.apply(name);
      for (int field = 0; field <= extras && skip(':'); field++) {
        boolean leftEmpty = field < extras && text.startsWith(":", at);
        if (!leftEmpty) {
          int number = number(field == 0 ? "a port number" : "a number");
          term = field == 0 ? term.port(number) : term;
        }
      }
      if (at < end && !skip(',')) {
        throw error("a comma");
      }
      terms.add(term);
    }
    return terms;
  }

  private int number(String expected) {
    int start = at;
    Integer number = Ints.tryParse(take(DIGITS));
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
        variable
            + ": expected "
            + expected
            + " at position "
            + (at + 1)
            + " of \""
            + quoted
            + "\", but found "
            + found());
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
      case '*' -> "'*': there are no wildcards";
      default ->
          c > ' ' && c <= '~' ? "'" + (char) c + "'" : String.format(Locale.ROOT, "U+%04X", c);
    };
  }

  static boolean canSpell(PortId port) {
    return NAME.matchesAllOf(port.device());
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
