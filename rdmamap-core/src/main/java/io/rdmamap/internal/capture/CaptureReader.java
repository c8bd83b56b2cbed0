package io.rdmamap.internal.capture;

import static com.google.common.base.Preconditions.checkArgument;
import static io.rdmamap.internal.capture.CaptureFile.refusal;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.text.Decoder;
import io.rdmamap.internal.text.Pasted;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses a capture, or refuses it with the line and the cause. What stands before its first line
 * and after its last, such as a prompt or a signature, is passed over.
 */
public final class CaptureReader {
  private static final Pattern FIRST_LINE =
      Pattern.compile(CaptureFile.MAGIC + "\\h+(?<version>[1-9][0-9]{0,8})");
  private static final String END = "[" + CaptureFile.END + "]";

  private final EntryParser entries = new EntryParser();
  private final ImmutableMap.Builder<String, CaptureFile.Section> sections = ImmutableMap.builder();
  private final Set<String> headings = new HashSet<>();
  private boolean started;

  /** The first line before the capture, or the one that most looks like a part of one. */
  private @Nullable Stray stray;

  private record Stray(String line, int number) {}

  private String section = "";
  private CaptureFile.Section open = new CaptureFile.Section(0);

  private CaptureReader() {}

  /** Reads a file, which may be gzipped. */
  public static CaptureFile read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in);
    } catch (IOException e) {
      throw cannotRead(file, e);
    }
  }

  /** Reads no more than the size limit from {@code in}, and leaves it open. */
  public static CaptureFile read(String name, InputStream in) {
    try {
      byte[] bytes = Decoder.unpack(in, name).readNBytes(Limits.MAX_BYTES + 1);
      Limits.checkSize(name, bytes.length);
      return parse(name, Decoder.decode(bytes));
    } catch (IOException e) {
      throw cannotRead(name, e);
    }
  }

  /** Returns the exception for a capture whose bytes could not be had. */
  public static RdmaException cannotRead(Object source, IOException e) {
    String why = e instanceof EOFException ? "it is truncated" : Failures.describe(e);
    return new RdmaException(
        Failures.kindOf(e), "cannot read the capture " + source + ": " + why, e);
  }

  public static CaptureFile parse(String name, String text) {
    Iterator<String> lines = text.lines().iterator();
    CaptureReader reader = new CaptureReader();
    Pasted pasted = new Pasted(FIRST_LINE);
    int number = 0;
    while (lines.hasNext()) {
      String line = pasted.clean(lines.next());
      number++;
      try {
        if (!line.isEmpty() && !line.startsWith("#")) {
          reader.accept(line, number);
        }
      } catch (IllegalArgumentException e) {
        // A last line that was cut short is malformed, but that is not the cause.
        boolean cut =
            reader.started && !lines.hasNext() && !reader.hasEnded() && !line.startsWith(END);
        throw cut ? truncated(name, number) : refusal(name, number, String.valueOf(e.getMessage()));
      }
    }
    if (!reader.started) {
      throw reader.notACapture(name);
    } else if (!reader.hasEnded()) {
      throw truncated(name, number);
    }
    return new CaptureFile(name, reader.entries.root(), reader.sections.build());
  }

  private RdmaException notACapture(String name) {
    if (stray == null) {
      return refusal(name, 1, "this is not a capture: the file is empty");
    }
    String firstLine = "\"" + CaptureFile.MAGIC + " " + CaptureFile.VERSION + "\"";
    String excerpt = Escapes.excerpt(stray.line);
    String cause;
    if (stray.line.indexOf('\0') >= 0) {
      cause = "it is not text in UTF-8, or in UTF-16 with a byte order mark";
    } else if (stray.line.contains(CaptureFile.MAGIC + " ")) {
      String advice = "remove the rest of " + excerpt + ", and any like prefix of the other lines";
      cause = firstLine + " must stand alone on its line, so " + advice;
    } else {
      cause = "it has no line " + firstLine + ", and starts with " + excerpt;
    }
    return refusal(name, stray.number, "this is not a capture: " + cause);
  }

  private static RdmaException truncated(String name, int line) {
    return refusal(name, line, "the capture is truncated: it stops before " + END);
  }

  private boolean hasEnded() {
    return section.equals(CaptureFile.END);
  }

  private void accept(String line, int number) {
    if (!started) {
      seekStart(line, number);
    } else if (hasEnded()) {
      checkArgument(
          !FIRST_LINE.matcher(line).matches() && !EntryParser.resembles(line),
          "there is more after %s; a file holds one capture",
          END);
    } else if (line.startsWith(END)) {
      // If the last line end was lost, a prompt follows.
      startSection(CaptureFile.END, number);
    } else if (line.indexOf('\ufffd') >= 0) {
      throw new IllegalArgumentException("the line is not UTF-8");
    } else if (line.startsWith("[") && line.endsWith("]")) {
      startSection(line.substring(1, line.length() - 1), number);
    } else if (section.equals(CaptureFile.FILES)) {
      entries.parse(line, number);
    } else {
      checkArgument(!section.isEmpty(), "expected [files], but found %s", Escapes.excerpt(line));
      open.lines().add(Escapes.unquote(line));
      open.numbers().add(number);
    }
  }

  private void seekStart(String line, int number) {
    Matcher first = FIRST_LINE.matcher(line);
    if (!first.matches()) {
      if (stray == null || line.contains(CaptureFile.MAGIC + " ")) {
        stray = new Stray(line, number);
      }
      return;
    }
    checkArgument(
        Integer.parseInt(first.group("version")) <= CaptureFile.VERSION,
        "the capture has version %s, and this rdmamap reads up to version %s; use a newer rdmamap",
        first.group("version"),
        CaptureFile.VERSION);
    started = true;
  }

  private void startSection(String name, int number) {
    checkArgument(
        CaptureFile.SECTION_NAME.matcher(name).matches(),
        "%s is not a section name of lower-case letters, digits, dots and hyphens",
        Escapes.excerpt(name));
    checkArgument(headings.add(name), "there is a second [%s]", name);
    checkArgument(
        headings.contains(CaptureFile.FILES), "the first section must be [%s]", CaptureFile.FILES);
    section = name;
    open = new CaptureFile.Section(number);
    if (!name.equals(CaptureFile.FILES) && !hasEnded()) {
      sections.put(name, open);
    }
  }
}
