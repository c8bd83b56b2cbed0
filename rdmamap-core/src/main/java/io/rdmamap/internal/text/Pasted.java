package io.rdmamap.internal.text;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;

/**
 * Finds a document in text as people save it: with a byte order mark, beneath a login banner,
 * between prompts, or quoted in a mail. Give it each line in turn.
 */
public final class Pasted {
  private static final CharMatcher QUOTING = CharMatcher.whitespace().or(CharMatcher.anyOf(">|"));

  /** What a shell, ssh or Markdown puts after a command's output. */
  private static final Pattern TRAILER =
      Pattern.compile(
          "(\\(\\S++\\) )?\\[?[\\w.-]++@[\\w.-]++[: ].*|[\\w.-]*+[$%](\\h.*)?|PS \\S.*>.*|`{3,}+"
              + "|logout|exit|(Shared c|C)onnection to \\S++ closed\\.");

  /** Colours from {@code grep --color}, and the other sequences that {@code script} records. */
  private static final Pattern ESCAPES = Pattern.compile("\\e\\[[0-?]*+[ -/]*+[@-~]");

  private final Pattern firstLine;
  private boolean begun;

  /** Whether a mail program put marks before each line. It spaces them in more than one way. */
  private boolean quoted;

  /** Starts on a text whose document begins with a line that matches this as a whole. */
  public Pasted(Pattern firstLine) {
    this.firstLine = firstLine;
  }

  /** Returns a line without byte order marks and a terminal's escape sequences. */
  public static String undecorated(String line) {
    String plain = Decoder.withoutMarks(line);
    return plain.indexOf('\u001b') < 0 ? plain : ESCAPES.matcher(plain).replaceAll("");
  }

  /** Returns the next line, trimmed, and without quoting if it is one of the document's. */
  public String clean(String raw) {
    String line = CharMatcher.whitespace().trimFrom(undecorated(raw));
    String unquoted = QUOTING.trimLeadingFrom(line);
    if (!begun && firstLine.matcher(unquoted).matches()) {
      begun = true;
      quoted = unquoted.length() < line.length();
    }
    return quoted ? unquoted : line;
  }

  /** Returns whether the document's first line has been seen. */
  public boolean hasBegun() {
    return begun;
  }

  /**
   * Returns the document alone, or nothing if it never begins. The other lines are left blank, so
   * that a message can name a line of the original.
   */
  public static String extract(String text, Pattern firstLine) {
    Pasted pasted = new Pasted(firstLine);
    StringBuilder document = new StringBuilder();
    for (String raw : (Iterable<String>) text.lines()::iterator) {
      String line = pasted.clean(raw);
      document.append(pasted.begun && !TRAILER.matcher(line).matches() ? line : "").append('\n');
    }
    return pasted.begun ? document.toString() : "";
  }
}
