package io.rdmamap.queue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.RdmaException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.util.function.ObjLongConsumer;
import java.util.zip.GZIPInputStream;

/** Splits a log, however it was saved, into lines of bounded length. */
final class LogLines {
  private static final int LONGEST_LINE = 16 << 20;
  private static final int MAGIC_BYTES = 8;

  /** Formats that are not text, each with what to do about it. */
  private static final ImmutableMap<String, String> NOT_TEXT =
      ImmutableMap.of(
          "LPKSHHRH", "a binary journal; export it with journalctl -k --file",
          "\u00fd7zXZ", "compressed with xz; unpack it first",
          "(\u00b5/\u00fd", "compressed with zstd; unpack it first",
          "BZh", "compressed with bzip2; unpack it first",
          "PK\3\4", "a zip archive; unpack it first");

  private LogLines() {}

  static Reader decode(InputStream bytes) throws IOException {
    var in = new PushbackInputStream(bytes, MAGIC_BYTES);
    if (peek(in).startsWith("\u001f\u008b")) {
      in = new PushbackInputStream(new GZIPInputStream(in), MAGIC_BYTES);
    }
    String start = peek(in);
    NOT_TEXT.forEach(
        (magic, advice) -> {
          if (start.startsWith(magic)) {
            throw new RdmaException("the kernel log is " + advice);
          }
        });
    boolean wide = start.startsWith("\u00ff\u00fe") || start.startsWith("\u00fe\u00ff");
    return new InputStreamReader(in, wide ? UTF_16 : UTF_8);
  }

  private static String peek(PushbackInputStream in) throws IOException {
    byte[] start = in.readNBytes(MAGIC_BYTES);
    in.unread(start);
    return new String(start, ISO_8859_1);
  }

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
