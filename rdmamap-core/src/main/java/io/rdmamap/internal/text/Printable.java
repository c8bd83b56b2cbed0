package io.rdmamap.internal.text;

import com.google.common.base.Ascii;
import java.util.Locale;

/** Keeps outside text from moving a terminal's cursor, breaking a line or reordering the text. */
public final class Printable {
  private static final int LONGEST_QUOTE = 100;

  private Printable() {}

  /** Spells out control and format characters, as in {@code \x1b}. */
  public static String escape(String text) {
    return escape(text, false);
  }

  /** As {@link #escape(String)}, for a format that has its own escape for a newline. */
  public static String escapeButNewlines(String text) {
    return escape(text, true);
  }

  /** Returns the start of a text, escaped and in quotes, for a one-line message. */
  public static String quote(String text) {
    return '"' + escape(Ascii.truncate(text, LONGEST_QUOTE, "...")) + '"';
  }

  private static String escape(String text, boolean keepsNewlines) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      switch (Character.getType(c)) {
        case Character.CONTROL ->
            escaped.append(
                keepsNewlines && c == '\n' ? "\n" : String.format(Locale.ROOT, "\\x%02x", c));
        case Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
            escaped.append(String.format(Locale.ROOT, "\\u%04x", c));
        default -> escaped.appendCodePoint(c);
      }
    }
    return escaped.toString();
  }
}
