package io.rdmamap.cli.internal.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What standard output leads to. */
public enum Destination {
  TERMINAL,
  PIPE,
  FILE;

  /** Asks the kernel, as {@code System.console()} also depends on standard input and on the JDK. */
  public static Destination ofStandardOutput() {
    String target;
    try {
      target = Files.readSymbolicLink(Path.of("/proc/self/fd/1")).toString();
    } catch (IOException e) {
      return PIPE;
    }
    if (target.startsWith("/dev/pts/")
        || target.startsWith("/dev/tty")
        || target.equals("/dev/console")) {
      return "dumb".equals(System.getenv("TERM")) ? PIPE : TERMINAL;
    }
    return target.startsWith("/") ? FILE : PIPE;
  }
}
