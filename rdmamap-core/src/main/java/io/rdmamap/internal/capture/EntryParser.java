package io.rdmamap.internal.capture;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.internal.capture.Entry.Kind;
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
  private static final ImmutableMap<String, Kind> KINDS =
      Maps.uniqueIndex(List.of(Kind.values()), kind -> kind.keyword);

  private final CapturedFile root = CapturedFile.impliedFolder(0);

  /** Most names and values come again for each device. */
  private final Map<String, String> strings = new HashMap<>();

  private final Limits limits = new Limits();

  CapturedFile root() {
    if (!root.children().containsKey("sys")) {
      // Taken where there is no sysfs, which is no RDMA.
      CapturedFile sys = CapturedFile.impliedFolder(0);
      sys.children().put("class", new CapturedFile(Kind.DIRECTORY, "", 0));
      root.children().put("sys", sys);
    }
    return root;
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
    String text = kind.hasText ? shared(Escapes.unquote(fields.get(2))) : "";
    String path = fields.get(1);
    Limits.checkPath(path.length(), 0);
    Matcher range = RANGE.matcher(path);
    if (!range.find()) {
      limits.count(1, text.length());
      String whole = checked(unescape(path));
      String parent = Entry.parentOf(whole);
      checkTarget(kind, parent, text);
      String name = whole.substring(parent.length() + 1);
      add(folder(parent, number), name, new CapturedFile(kind, text, number));
      return;
    }
    int first = Integer.parseInt(range.group(1));
    int last = Integer.parseInt(range.group(2));
    checkArgument(first <= last, "the range %s..%s runs backwards", first, last);
    String parent = Entry.parentOf(checked(unescape(path.substring(0, range.start())) + "/0"));
    limits.count(last - first + 1, parent.length() + text.length());
    checkTarget(kind, parent, text);
    CapturedFile folder = folder(parent, number);
    CapturedFile each = new CapturedFile(kind, text, number);
    for (int i = first; i <= last; i++) {
      CapturedFile file = kind.isDirectory ? new CapturedFile(kind, text, number) : each;
      add(folder, Integer.toString(i), file);
    }
  }

  /** Returns whether a line looks like one of this section, and not like prose. */
  static boolean resembles(String line) {
    return KINDS.keySet().stream().anyMatch(keyword -> line.startsWith(keyword + " /"));
  }

  private static Kind kind(String keyword) {
    Kind kind = KINDS.get(keyword);
    if (kind == null) {
      throw new IllegalArgumentException(
          Escapes.excerpt(keyword) + " is not one of " + KINDS.keySet());
    }
    return kind;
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
    Limits.checkPath(0, parts.size() - 1);
    return path;
  }

  private static void checkTarget(Kind kind, String folder, String target) {
    if (kind == Kind.LINK) {
      checkArgument(
          !target.isEmpty() && target.length() <= Limits.MAX_PATH && target.indexOf('\0') < 0,
          "a link's target must have 1 to 4096 characters, and no NUL");
      checkArgument(
          !leavesRoot(folder, target), "the link to %s leaves the root", Escapes.excerpt(target));
    }
  }

  /** Returns the folder at a path, making those that the path implies. */
  private CapturedFile folder(String path, int line) {
    CapturedFile folder = root;
    for (String name : Splitter.on('/').omitEmptyStrings().split(path)) {
      CapturedFile next = folder.children().get(name);
      if (next == null) {
        limits.count(1, 0);
        next = CapturedFile.impliedFolder(line);
        folder.children().put(shared(name), next);
      }
      checkArgument(
          next.isDirectory(), "this path is beneath the file or link of line %s", next.line);
      folder = next;
    }
    return folder;
  }

  private void add(CapturedFile folder, String name, CapturedFile file) {
    CapturedFile earlier = folder.children().putIfAbsent(shared(name), file);
    if (earlier != null) {
      checkArgument(
          !earlier.isStated && file.isDirectory(), "line %s already has this path", earlier.line);
      earlier.state(file);
      limits.count(-1, 0);
    }
  }

  private String shared(String text) {
    return strings.computeIfAbsent(text, first -> first);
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
