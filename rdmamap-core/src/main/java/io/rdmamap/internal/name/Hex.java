package io.rdmamap.internal.name;

import java.util.HexFormat;

/** The hexadecimal spellings that sysfs uses. */
public final class Hex {
  private Hex() {}

  public static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!HexFormat.isHexDigit(text.charAt(i))) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  /** Returns whether the text is hexadecimal digits in groups of this width, joined by colons. */
  public static boolean isGroups(String text, int width) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (i % (width + 1) == width ? c != ':' : !HexFormat.isHexDigit(c)) {
        return false;
      }
    }
    return text.length() % (width + 1) == width;
  }

  /** Returns four groups of four digits, joined by colons. */
  public static String groups(long bits) {
    return new StringBuilder(HexFormat.of().toHexDigits(bits))
        .insert(12, ':')
        .insert(8, ':')
        .insert(4, ':')
        .toString();
  }
}
