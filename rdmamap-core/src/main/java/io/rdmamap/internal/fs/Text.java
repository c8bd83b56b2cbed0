package io.rdmamap.internal.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.rdmamap.internal.text.Decoder;
import java.nio.ByteBuffer;
import java.util.Set;

/** Undoes what copying does to names and values. */
public final class Text {
  private static final int LONGEST_MESSAGE = 160;

  private static final Set<String> STRAYS =
      Set.of(
          ".DS_Store",
          ".gitkeep",
          ".gitignore",
          ".directory",
          "__MACOSX",
          "Thumbs.db",
          "desktop.ini");

  private Text() {}

  /**
   * Returns the bytes up to the position as text, without a byte order mark, padding or line end.
   */
  @SuppressWarnings("ByteBufferBackingArray") // Every buffer here is from allocate().
  public static String decode(ByteBuffer buffer) {
    int length = buffer.position() - 1;
    if (buffer.hasArray() && length > 0) {
      byte[] line = buffer.array();
      // As the kernel prints it: ASCII at both ends, and one line end.
      if (line[0] > ' ' && line[length - 1] > ' ' && line[length] == '\n') {
        return new String(line, 0, length, UTF_8);
      }
    }
    byte[] bytes = new byte[buffer.position()];
    buffer.get(0, bytes);
    String text = Decoder.decode(bytes);
    int end = text.length();
    while (end > 0
        && (text.charAt(end - 1) == '\0' || Character.isWhitespace(text.charAt(end - 1)))) {
      end--;
    }
    return text.substring(0, end).strip();
  }

  /** Returns the number that a name such as a port's spells in the kernel's way, or -1. */
  public static int index(String name) {
    int length = name.length();
    if (length == 0 || length > 9 || (length > 1 && name.charAt(0) == '0')) {
      return -1;
    }
    int value = 0;
    for (int i = 0; i < length; i++) {
      char c = name.charAt(i);
      if (c < '0' || c > '9') {
        return -1;
      }
      value = value * 10 + (c - '0');
    }
    return value;
  }

  /** Shortens a message that quotes a file, which may be 64 KiB long. */
  public static String abbreviate(String message) {
    return Ascii.truncate(message, LONGEST_MESSAGE, "...");
  }

  static boolean isStray(String name) {
    return STRAYS.contains(name) || name.startsWith("._") || name.endsWith("Zone.Identifier");
  }
}
