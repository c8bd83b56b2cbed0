package io.rdmamap.internal.capture;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.rdmamap.internal.capture.Entry.Kind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the lines of the files section, and checks that they make one tree inside its root. */
final class EntryParser {
  private static final Splitter FIELDS =
      Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().trimResults().limit(3);
  private static final Pattern RANGE = Pattern.compile("/\\{([0-9]{1,9})\\.\\.([0-9]{1,9})}$");

  /** What a path was first seen as, and where. */
  private record Use(boolean directory, boolean stated, int line) {}

  private final ImmutableList.Builder<Entry> entries = ImmutableList.builder();
  private final Map<String, Use> uses = new HashMap<>();
  private final boolean expandsRanges;
  private long expandedSize;
  private long passedOver;

  /** A parser that does not expand ranges counts their files, and keeps only the first. */
  EntryParser(boolean expandsRanges) {
    this.expandsRanges = expandsRanges;
  }

  ImmutableList<Entry> entries() {
    return entries.build();
  }

  /** Throws {@link IllegalArgumentException} with the cause. */
  void parse(String line, int number) {
    List<String> fields = FIELDS.splitToList(line);
    Kind kind = kind(fields.get(0));
    checkArgument(
        fields.size() == (kind.hasText ? 3 : 2),
        "%s takes a path%s",
        kind.keyword,
        kind.hasText ? " and quoted text" : " and nothing more");
    String text = kind.hasText ? Escapes.unquote(fields.get(2)) : "";
    String path = fields.get(1);
    checkArgument(path.length() <= CaptureFile.MAX_PATH, "the path has over 4096 characters");
    Matcher range = RANGE.matcher(path);
    if (!range.find()) {
      reserve(1, text);
      add(new Entry(kind, checked(unescape(path)), text), number);
      return;
    }
    int first = Integer.parseInt(range.group(1));
    int last = Integer.parseInt(range.group(2));
    checkArgument(first <= last, "the range %s..%s runs backwards", first, last);
    String parent = Entry.parentOf(checked(unescape(path.substring(0, range.start())) + "/0"));
    reserve(last - first + 1, parent + text);
    int lastKept = expandsRanges ? last : first;
    passedOver += last - lastKept;
    for (int i = first; i <= lastKept; i++) {
      add(new Entry(kind, parent + "/" + i, text), number);
    }
  }

  private static Kind kind(String keyword) {
    for (Kind kind : Kind.values()) {
      if (kind.keyword.equals(keyword)) {
        return kind;
      }
    }
    throw new IllegalArgumentException(
        Escapes.excerpt(keyword)
            + " is not one of "
            + Arrays.stream(Kind.values()).map(kind -> kind.keyword).toList());
  }

  /** Refuses before a range is expanded, so that a short line cannot fill the memory. */
  private void reserve(long count, String text) {
    checkArgument(
        uses.size() + passedOver + count <= CaptureFile.MAX_ENTRIES,
        "the capture holds more than the limit of %s files",
        CaptureFile.MAX_ENTRIES);
    expandedSize += count * text.length();
    checkArgument(
        expandedSize <= 4L * CaptureFile.MAX_BYTES,
        "the capture's ranges expand to more than the limit of 256 MiB");
  }

  private static String unescape(String path) {
    checkArgument(
        CharMatcher.anyOf("{}").matchesNoneOf(path),
        "braces in a path must be a final range, such as /{2..255}");
    return Escapes.unescape(path);
  }

  private static String checked(String path) {
    String shown = Escapes.excerpt(path);
    List<String> parts = Splitter.on('/').splitToList(path);
    checkArgument(!parts.contains(".."), "the path %s could leave the root through ..", shown);
    checkArgument(path.startsWith("/"), "the path %s must start with /", shown);
    checkArgument(
        parts.lastIndexOf("") == 0 && !parts.contains(".") && path.indexOf('\0') < 0,
        "the path %s has a part that is empty, a dot or holds NUL",
        shown);
    checkArgument(
        parts.size() - 1 <= CaptureFile.MAX_DEPTH,
        "the path %s is deeper than the limit of %s",
        shown,
        CaptureFile.MAX_DEPTH);
    return path;
  }

  private void add(Entry entry, int line) {
    if (entry.kind() == Kind.LINK) {
      String target = entry.text();
      checkArgument(
          !target.isEmpty() && target.length() <= CaptureFile.MAX_PATH && target.indexOf('\0') < 0,
          "a link's target must have 1 to 4096 characters, and no NUL");
      checkArgument(
          !leavesRoot(entry.parent(), target),
          "the link to %s leaves the root",
          Escapes.excerpt(target));
    }
    Use earlier = uses.put(entry.path(), new Use(entry.kind().isDirectory, true, line));
    if (earlier != null && (earlier.stated() || !entry.kind().isDirectory)) {
      throw new IllegalArgumentException("line " + earlier.line() + " already has this path");
    }
    for (String dir = entry.parent(); !dir.isEmpty(); dir = Entry.parentOf(dir)) {
      Use use = uses.putIfAbsent(dir, new Use(true, false, line));
      if (use != null) {
        checkArgument(
            use.directory(), "this path is beneath the file or link of line %s", use.line());
        break;
      }
    }
    entries.add(entry);
  }

  static boolean leavesRoot(String directory, String target) {
    int depth = target.startsWith("/") ? 0 : CharMatcher.is('/').countIn(directory);
    for (String part : Splitter.on('/').omitEmptyStrings().split(target)) {
      depth += part.equals("..") ? -1 : part.equals(".") ? 0 : 1;
      if (depth < 0) {
        return true;
      }
    }
    return false;
  }
}
