package io.rdmamap.internal.capture;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.HexFormat;

/** Keeps any text on one line of printable ASCII, which no editor or terminal alters. */
final class Escapes {
  private static final int EXCERPT = 60;

  private Escapes() {}

  static String quoted(String text) {
    return quoted(new StringBuilder(), text).toString();
  }

  static StringBuilder quoted(StringBuilder out, String text) {
    return escape(out.append('"'), text, "").append('"');
  }

  /** A path has no quotes, so it must not hold a space, or braces that would read as a range. */
  static StringBuilder path(StringBuilder out, String path) {
    return escape(out, path, " {}");
  }

  /** A piece of a bad line, fit for a message. */
  static String excerpt(String text) {
    return text.length() > EXCERPT ? quoted(text.substring(0, EXCERPT)) + "..." : quoted(text);
  }

  private static StringBuilder escape(StringBuilder out, String text, String also) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> out.append("\\n");
        case '\t' -> out.append("\\t");
        case '\\', '"' -> out.append('\\').append(c);
        default -> {
          if (c < ' ' || c > '~' || also.indexOf(c) >= 0) {
            out.append("\\u").append(HexFormat.of().toHexDigits(c));
          } else {
            out.append(c);
          }
        }
      }
    }
    return out;
  }

  static String unquote(String quoted) {
    checkArgument(
        quoted.length() >= 2 && quoted.startsWith("\"") && quoted.endsWith("\""),
        "expected text in straight double quotes, but found %s",
        excerpt(quoted));
    return unescape(quoted.substring(1, quoted.length() - 1));
  }

  static String unescape(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      checkArgument(c != '"', "a quote inside text must be written \\\"");
      if (c != '\\') {
        out.append(c);
        continue;
      }
      char code = ++i < text.length() ? text.charAt(i) : ' ';
      switch (code) {
        case 'n' -> out.append('\n');
        case 't' -> out.append('\t');
        case '\\', '"' -> out.append(code);
        case 'u' -> {
          String digits = text.substring(i + 1, Math.min(i + 5, text.length()));
          checkArgument(digits.matches("[0-9a-fA-F]{4}"), "\\u needs four hexadecimal digits");
          out.append((char) HexFormat.fromHexDigits(digits));
          i += 4;
        }
        default ->
            throw new IllegalArgumentException(
                "a backslash must be followed by n, t, u, a quote or a backslash");
      }
    }
    return out.toString();
  }
}
