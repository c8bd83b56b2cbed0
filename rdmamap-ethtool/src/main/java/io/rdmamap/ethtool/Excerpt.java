package io.rdmamap.ethtool;

/** Outside text made fit for a one-line message. */
final class Excerpt {
  private static final int MAX_CODE_POINTS = 100;

  private Excerpt() {}

  static String quote(String text) {
    var quoted = new StringBuilder("\"");
    text.codePoints()
        .limit(MAX_CODE_POINTS)
        .map(c -> Character.isISOControl(c) || Character.getType(c) == Character.FORMAT ? '?' : c)
        .forEach(quoted::appendCodePoint);
    if (text.codePoints().skip(MAX_CODE_POINTS).findAny().isPresent()) {
      quoted.append("...");
    }
    return quoted.append('"').toString();
  }
}
