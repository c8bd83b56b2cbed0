package io.rdmamap.cli.internal.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What standard output or standard error leads to. */
public enum Destination {
  TERMINAL,
  PIPE,
  FILE;

  public static Destination ofStandardOutput() {
    return of(1);
  }

  public static Destination ofStandardError() {
    return of(2);
  }

  /** Asks the kernel, as {@code System.console()} also depends on standard input and on the JDK. */
  private static Destination of(int descriptor) {
    String target;
    try {
      target = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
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
