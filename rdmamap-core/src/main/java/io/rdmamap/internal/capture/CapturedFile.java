package io.rdmamap.internal.capture;

import io.rdmamap.internal.capture.Entry.Kind;
import java.util.HashMap;
import java.util.Map;

/**
 * A file, link or folder in the tree of a capture that was read. The files of a range are one
 * object, as a large host has a million. Nothing changes once the capture has been read.
 */
public final class CapturedFile {
  private Kind kind;
  private String text;
  private final Map<String, CapturedFile> children;

  /** The line that stated this or, for a folder that is only implied, first implied it. */
  int line;

  boolean isStated = true;

  CapturedFile(Kind kind, String text, int line) {
    this.kind = kind;
    this.text = text;
    this.line = line;
    this.children = kind.isDirectory ? new HashMap<>() : Map.of();
  }

  static CapturedFile impliedFolder(int line) {
    var folder = new CapturedFile(Kind.DIRECTORY, "", line);
    folder.isStated = false;
    return folder;
  }

  /** Gives an implied folder what a later line says of it. */
  void state(CapturedFile folder) {
    kind = folder.kind;
    text = folder.text;
    line = folder.line;
    isStated = true;
  }

  public Kind kind() {
    return kind;
  }

  /** The content, the target or the error, by kind. */
  public String text() {
    return text;
  }

  public boolean isDirectory() {
    return kind.isDirectory;
  }

  public Map<String, CapturedFile> children() {
    return children;
  }
}
