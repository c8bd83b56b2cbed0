package io.rdmamap.internal.capture;

import static com.google.common.base.Preconditions.checkArgument;
import static io.rdmamap.internal.capture.CaptureFile.refusal;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.RdmaException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a capture, or refuses it with the line and the cause. */
public final class CaptureReader {
  private static final Pattern FIRST_LINE =
      Pattern.compile(CaptureFile.MAGIC + "\\h+([1-9][0-9]{0,8})");
  private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.is('\ufeff'));
  private static final String END = "[" + CaptureFile.END + "]";

  private final EntryParser entries;
  private final ImmutableMap.Builder<String, CaptureFile.Section> sections = ImmutableMap.builder();
  private final Set<String> headings = new HashSet<>();
  private final List<String> lines = new ArrayList<>();
  private final List<Integer> numbers = new ArrayList<>();
  private boolean started;
  private String section = "";
  private int heading;

  private CaptureReader(EntryParser entries) {
    this.entries = entries;
  }

  /** Reads no more than the size limit from {@code in}, and leaves it open. */
  public static CaptureFile read(String name, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(CaptureFile.MAX_BYTES + 1);
    checkSize(name, bytes.length);
    boolean utf16 = bytes.length > 1 && (bytes[0] ^ bytes[1]) == 1 && (bytes[0] | 1) == -1;
    return parse(name, new String(bytes, utf16 ? UTF_16 : UTF_8));
  }

  public static void checkSize(String name, long bytes) {
    if (bytes > CaptureFile.MAX_BYTES) {
      throw new RdmaException(name + " is larger than a capture's limit of 64 MiB");
    }
  }

  /** Refuses a capture that was just written if it is past a limit, in little memory. */
  public static void checkLimits(String name, String text) {
    checkSize(name, text.length());
    parse(name, text, new EntryParser(/* expandsRanges= */ false));
  }

  /** Every entry of the result is a single file. */
  public static CaptureFile parse(String name, String text) {
    return parse(name, text, new EntryParser(/* expandsRanges= */ true));
  }

  private static CaptureFile parse(String name, String text, EntryParser entries) {
    CaptureReader reader = new CaptureReader(entries);
    int number = 0;
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      String line = PADDING.trimFrom(lines.next());
      number++;
      try {
        if (!line.isEmpty() && !line.startsWith("#")) {
          reader.accept(line, number);
        }
      } catch (IllegalArgumentException e) {
        // A last line that was cut short is malformed, but that is not the cause.
        boolean cut = reader.started && !lines.hasNext() && !reader.hasEnded() && !line.equals(END);
        throw cut ? truncated(name, number) : refusal(name, number, String.valueOf(e.getMessage()));
      }
    }
    if (!reader.started) {
      throw refusal(name, Math.max(number, 1), "this is not a capture: the file is empty");
    } else if (!reader.hasEnded()) {
      throw truncated(name, number);
    }
    return new CaptureFile(name, reader.entries.entries(), reader.sections.build());
  }

  private static RdmaException truncated(String name, int line) {
    return refusal(name, line, "the capture is truncated: it stops before " + END);
  }

  private boolean hasEnded() {
    return section.equals(CaptureFile.END);
  }

  private void accept(String line, int number) {
    checkArgument(!hasEnded(), "there is more after %s; a file holds one capture", END);
    checkArgument(!started || line.indexOf('\ufffd') < 0, "the line is not UTF-8");
    if (!started) {
      checkVersion(line);
      started = true;
    } else if (line.startsWith("[") && line.endsWith("]")) {
      startSection(line.substring(1, line.length() - 1), number);
    } else if (section.equals(CaptureFile.FILES)) {
      entries.parse(line, number);
    } else {
      checkArgument(!section.isEmpty(), "expected [files], but found %s", Escapes.excerpt(line));
      lines.add(Escapes.unquote(line));
      numbers.add(number);
    }
  }

  private static void checkVersion(String line) {
    Matcher first = FIRST_LINE.matcher(line);
    checkArgument(
        first.matches(),
        "this is not a capture: it must start with \"%s %s\", but starts with %s",
        CaptureFile.MAGIC,
        CaptureFile.VERSION,
        line.startsWith("\u001f") ? "gzip's mark; unpack it first" : Escapes.excerpt(line));
    checkArgument(
        Integer.parseInt(first.group(1)) <= CaptureFile.VERSION,
        "the capture has version %s, and this rdmamap reads up to version %s; use a newer rdmamap",
        first.group(1),
        CaptureFile.VERSION);
  }

  private void startSection(String name, int number) {
    checkArgument(
        CaptureFile.SECTION_NAME.matcher(name).matches(),
        "%s is not a section name of lower-case letters, digits, dots and hyphens",
        Escapes.excerpt(name));
    checkArgument(headings.add(name), "there is a second [%s]", name);
    checkArgument(
        headings.contains(CaptureFile.FILES), "the first section must be [%s]", CaptureFile.FILES);
    if (!section.isEmpty() && !section.equals(CaptureFile.FILES)) {
      sections.put(
          section,
          new CaptureFile.Section(
              heading, ImmutableList.copyOf(lines), ImmutableList.copyOf(numbers)));
    }
    lines.clear();
    numbers.clear();
    section = name;
    heading = number;
  }
}
