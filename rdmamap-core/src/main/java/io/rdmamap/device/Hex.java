package io.rdmamap.device;

import java.util.HexFormat;

/** The hexadecimal spellings that sysfs uses. */
final class Hex {
  private Hex() {}

  static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!HexFormat.isHexDigit(text.charAt(i))) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  /** Returns whether the text is hexadecimal digits in groups of this width, joined by colons. */
  static boolean isGroups(String text, int width) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (i % (width + 1) == width ? c != ':' : !HexFormat.isHexDigit(c)) {
        return false;
      }
    }
    return text.length() % (width + 1) == width;
  }

  /** Returns four groups of four digits, joined by colons. */
  static String groups(long bits) {
    return new StringBuilder(HexFormat.of().toHexDigits(bits))
        .insert(12, ':')
        .insert(8, ':')
        .insert(4, ':')
        .toString();
  }
}
