package io.rdmamap.internal.capture;

/**
 * One file of a captured tree, or {@code count} alike that are numbered upwards from this one. The
 * text is its content, its target or its error, by kind.
 */
public record Entry(Kind kind, String parent, String name, String text, int count) {
  /** Makes the entry of one file at a path. */
  Entry(Kind kind, String path, String text) {
    this(kind, parentOf(path), path.substring(path.lastIndexOf('/') + 1), text, 1);
  }

  /** What a path is, and how access to it failed. The keywords are part of the format. */
  public enum Kind {
    FILE("file", true, false),
    LINK("link", true, false),
    DIRECTORY("dir", false, true),
    NODE("node", false, false),
    UNREADABLE("unreadable", true, false),
    UNOPENABLE("unopenable", true, false),
    DENIED("denied", false, false),
    UNLISTABLE("unlistable", true, true),
    DENIED_DIRECTORY("denied-dir", false, true);

    final String keyword;
    final boolean hasText;
    final boolean isDirectory;

    Kind(String keyword, boolean hasText, boolean isDirectory) {
      this.keyword = keyword;
      this.hasText = hasText;
      this.isDirectory = isDirectory;
    }
  }

  public String path() {
    return parent + "/" + name;
  }

  /** The root is the empty string. */
  static String parentOf(String path) {
    return path.substring(0, path.lastIndexOf('/'));
  }
}
