package io.rdmamap.queue;

import io.rdmamap.device.RdmaException;
import java.io.IOException;
import java.io.Reader;
import java.util.function.ObjLongConsumer;

/** Splits a log into lines of bounded length. */
final class LogLines {
  private static final int LONGEST_LINE = 16 << 20;

  private LogLines() {}

  static void forEach(Reader text, ObjLongConsumer<String> action) throws IOException {
    var line = new StringBuilder();
    char[] buffer = new char[8192];
    long number = 1;
    int length = 0;
    boolean afterReturn = false;
    for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
      for (int i = 0; i < count; i++) {
        char c = buffer[i];
        if (c == '\r' || (c == '\n' && !afterReturn)) {
          action.accept(line.toString(), number++);
          line.setLength(0);
          length = 0;
        } else if (++length > LONGEST_LINE) {
          throw new RdmaException(
              "line " + number + " of the kernel log is longer than 16 MiB, so it is not a log");
        } else if (c == 0) {
          continue; // A crash leaves runs of NUL in syslog; so does UTF-16 with no mark.
        } else if (c != '\n') {
          line.append(c);
        }
        afterReturn = c == '\r';
      }
    }
    action.accept(line.toString(), number);
  }
}
