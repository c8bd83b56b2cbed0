package io.rdmamap.testkit.internal.fs;

/** One thing that a reader did. */
public record Access(Kind kind, String path) {
  /** The system call that it stands for. */
  public enum Kind {
    OPEN,
    READ,
    LIST,
    STAT,
    WRITE
  }
}
