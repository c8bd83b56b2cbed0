package io.rdmamap.internal.fs;

import static java.util.Objects.requireNonNull;

import io.rdmamap.device.Problem;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.name.NaturalOrder;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A folder inside the root, with every link on the way resolved. Unless a method says that it
 * throws, what is absent gives null quietly, and what cannot be read gives null and a problem.
 */
public final class Dir {
  private static final String DEVICES = "/sys/class/infiniband/";

  private final Sysfs sysfs;
  private final @Nullable Dir parent;
  private final String name;
  private final @Nullable Path location;
  private final BasicFileAttributes attributes;
  private final Entries entries;

  /** The path by which the caller came here. Problems name it, since people know it. */
  private final String path;

  private Dir(
      Sysfs sysfs,
      @Nullable Dir parent,
      String name,
      @Nullable Path location,
      BasicFileAttributes attributes,
      Entries entries,
      String path) {
    this.sysfs = sysfs;
    this.parent = parent;
    this.name = name;
    this.location = location;
    this.attributes = attributes;
    this.entries = entries;
    this.path = path;
  }

  static Dir top(Sysfs sysfs, Path root, BasicFileAttributes attributes) {
    return new Dir(sysfs, null, "", root, attributes, new Entries(), "");
  }

  /**
   * Returns an imaginary {@code /} that holds nothing but a folder at a path, such as {@code sys}.
   */
  static Dir aboveMount(Sysfs sysfs, Path mount, BasicFileAttributes attributes, String... path) {
    Dir top = new Dir(sysfs, null, "", null, attributes, new Entries(), "");
    Dir dir = top;
    for (int i = 0; i < path.length; i++) {
      dir.entries.names = Set.of(path[i]);
      dir = dir.addChild(path[i], i == path.length - 1 ? mount : null, attributes);
    }
    return top;
  }

  /** Returns the folder's own name, which is not the name of a link that led here. */
  public String name() {
    return name;
  }

  /** Returns the folder that really holds this one. The top is its own parent. */
  public Dir parent() {
    return parent != null ? parent : this;
  }

  public boolean isTop() {
    return parent == null;
  }

  /** Returns an entry's path as the host names it. */
  public String pathOf(String entry) {
    return path + "/" + entry;
  }

  /**
   * Returns a value that stays equal through a rename, and differs once the folder is made anew.
   */
  public @Nullable Object key() {
    return attributes.fileKey();
  }

  /** Returns whether this seems to be real sysfs, whose folders, unlike a disk's, have no size. */
  public boolean isKernfs() {
    return attributes.size() == 0;
  }

  /** Returns whether the same folder is still in the same place. */
  public boolean isCurrent() {
    BasicFileAttributes now = statAgain();
    return now != null && Objects.equals(now.fileKey(), key());
  }

  /** As {@link #isCurrent}, and also that no entry of a copy was added, removed or replaced. */
  public boolean isUnchanged() {
    BasicFileAttributes now = statAgain();
    return now != null
        && Objects.equals(now.fileKey(), key())
        && now.lastModifiedTime().equals(attributes.lastModifiedTime());
  }

  private @Nullable BasicFileAttributes statAgain() {
    try {
      return location == null ? null : Io.stat(location);
    } catch (IOException e) {
      return null;
    }
  }

  /** Returns the folder at a relative path of the caller's own making; see {@link #child}. */
  public @Nullable Dir dir(String relative) {
    int slash = relative.indexOf('/');
    if (slash < 0) {
      return child(relative);
    }
    Dir first = child(relative.substring(0, slash));
    return first == null ? null : first.dir(relative.substring(slash + 1));
  }

  /** Returns the folder with a name that may come from outside: {@code ../x} is simply absent. */
  public @Nullable Dir child(String entry) {
    try {
      return resolveDir(entry);
    } catch (IOException e) {
      report(entry, e);
      return null;
    }
  }

  /** As {@link #child}, but throws instead of reporting a problem. */
  public @Nullable Dir resolveDir(String entry) throws IOException {
    Node node = new Resolver(sysfs).resolve(this, entry);
    if (node == null) {
      entries.folders.put(entry, null);
      return null;
    } else if (node.file() != null) {
      throw new NotDirectoryException(entry);
    }
    Dir dir = node.dir();
    entries.folders.put(entry, dir);
    if (dir.parent == this && dir.name.equals(entry)) {
      return dir;
    }
    return new Dir(
        sysfs, dir.parent, dir.name, dir.location, dir.attributes, dir.entries, pathOf(entry));
  }

  /** As {@link #child}, for a probe whose failure is no problem. */
  public @Nullable Dir probe(String entry) {
    try {
      return resolveDir(entry);
    } catch (IOException e) {
      return null;
    }
  }

  /** As {@link #child}, but a link is absent. */
  public @Nullable Dir subfolder(String entry) {
    Dir dir = probe(entry);
    if (dir == null) {
      return linkName(entry) == null ? child(entry) : null;
    }
    return dir.parent().entries == entries && dir.name.equals(entry) ? dir : null;
  }

  /** Returns whether an entry leads anywhere, without opening it. */
  public boolean has(String entry) {
    try {
      boolean found = new Resolver(sysfs).resolve(this, entry) != null;
      if (!found) {
        entries.folders.put(entry, null);
      }
      return found;
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns whether an entry is a link. Asking that first spares most entries an exception. */
  public boolean isLink(String entry) {
    BasicFileAttributes found = stat(entry);
    return found != null && found.isSymbolicLink();
  }

  /** Returns whether an entry is not known to be a link or a folder. */
  public boolean isPlain(String entry) {
    BasicFileAttributes found = stat(entry);
    return found == null || !(found.isSymbolicLink() || found.isDirectory());
  }

  private @Nullable BasicFileAttributes stat(String entry) {
    try {
      Path place = isKnownAbsent(entry) ? null : entry(entry);
      return place == null ? null : Io.stat(place);
    } catch (IOException e) {
      return null;
    }
  }

  /** Returns a link's target as it is spelt; null if this is no link. */
  public @Nullable String linkTarget(String entry) {
    try {
      Path link = isKnownAbsent(entry) ? null : entry(entry);
      return link == null ? null : Io.readLink(link).toString();
    } catch (IOException | UnsupportedOperationException e) {
      return null;
    }
  }

  /** Returns the name of a link's target, even if it dangles; null if this is no link. */
  public @Nullable String linkName(String entry) {
    try {
      Path link = isKnownAbsent(entry) ? null : entry(entry);
      Path last = link == null ? null : Io.readLink(link).getFileName();
      String spelt = last == null ? null : last.toString();
      // A link that was shortened to ../.. does not spell the name of its folder.
      Dir target = "..".equals(spelt) || ".".equals(spelt) ? probe(entry) : null;
      return target != null ? target.name : spelt;
    } catch (NoSuchFileException e) {
      entries.folders.put(entry, null);
      return null;
    } catch (IOException | UnsupportedOperationException e) {
      return null;
    }
  }

  /**
   * Returns the entries in natural order, without what archivers and file managers leave behind.
   */
  public List<String> list() {
    if (entries.inNaturalOrder == null) {
      Set<String> names = names();
      return entries.names == null ? List.of() : sort(names);
    }
    return entries.inNaturalOrder;
  }

  /** Returns the rest of each name that starts with a prefix, in natural order. */
  public List<String> listAfter(String prefix) {
    List<String> found = new ArrayList<>();
    for (String name : names()) {
      if (name.startsWith(prefix)) {
        found.add(name.substring(prefix.length()));
      }
    }
    found.sort(NaturalOrder.INSTANCE);
    return found;
  }

  private Set<String> names() {
    try {
      return entries.names != null ? entries.names : namesAfresh();
    } catch (IOException e) {
      reportUnlistable(e);
      return Set.of();
    }
  }

  private Set<String> namesAfresh() throws IOException {
    if (location != null) {
      Set<String> names = new HashSet<>();
      for (String entry : Io.list(location)) {
        if (!Text.isStray(entry)) {
          names.add(entry);
        }
      }
      entries.names = names;
    }
    return requireNonNull(entries.names);
  }

  private List<String> sort(Set<String> names) {
    List<String> sorted = new ArrayList<>(names);
    sorted.sort(NaturalOrder.INSTANCE);
    entries.inNaturalOrder = sorted;
    return sorted;
  }

  public void reportUnlistable(IOException e) {
    sysfs.problems().add(Problem.of(folderKind(e), path, "cannot list: " + Failures.describe(e)));
  }

  /** As {@link #list}, but always asks afresh, and throws instead of reporting a problem. */
  public List<String> listOrThrow() throws IOException {
    return sort(namesAfresh());
  }

  /** Returns the entries that are numbers, such as ports and slots, ascending. */
  public int[] listNumbers() {
    try {
      return numbersOrThrow();
    } catch (IOException e) {
      reportUnlistable(e);
      return new int[0];
    }
  }

  /** As {@link #listNumbers}, but throws instead of reporting a problem. */
  public int[] numbersOrThrow() throws IOException {
    List<String> names = location == null ? List.of() : Io.list(location);
    int[] numbers = new int[names.size()];
    int count = 0;
    int highest = -1;
    for (String name : names) {
      numbers[count] = Text.index(name);
      highest = Math.max(highest, numbers[count]);
      count += numbers[count] < 0 ? 0 : 1;
    }
    numbers = Arrays.copyOf(numbers, count);
    // A table has every number from 0, in the order of a hash, and needs no sorting.
    if (highest == count - 1) {
      for (int i = 0; i < count; i++) {
        numbers[i] = i;
      }
    } else if (count > 1) {
      Arrays.sort(numbers);
    }
    return numbers;
  }

  /** Returns an attribute without reading it yet. */
  public Attribute attribute(String entry) {
    return new Attribute(this, entry);
  }

  /** Returns an attribute's text, trimmed. A blank one counts as absent. */
  public @Nullable String text(String entry) {
    String text = attribute(entry).textOrReport(null);
    return text == null || text.isEmpty() ? null : text;
  }

  /** As {@link #text}, for an attribute whose read fails in the ordinary course of things. */
  public @Nullable String probeText(String entry) {
    try {
      String text = attribute(entry).text();
      return text.isEmpty() ? null : text;
    } catch (IOException e) {
      return null;
    }
  }

  /** Reads and parses an attribute; see {@link Attribute#parse}. */
  public <T> @Nullable T parse(String entry, Function<String, T> parser) {
    return attribute(entry).parse(parser);
  }

  /** As {@link #parse}, for an attribute that never changes: one look reads it once. */
  public <T> @Nullable T parseOnce(String entry, Function<String, T> parser) {
    Attribute attribute = attribute(entry);
    String text = attribute.sharedText();
    return text == null ? null : attribute.parse(text, parser);
  }

  public void report(String entry, Problem.Kind kind, String message) {
    sysfs.problems().add(Problem.of(kind, pathOf(entry), message));
  }

  /** Records that an entry could not be reached. */
  public void report(String entry, IOException e) {
    report(entry, folderKind(e), Failures.describe(e));
  }

  /** No driver serves a folder, so its failure does not show a device that is hung or gone. */
  private static Problem.Kind folderKind(IOException e) {
    if (e instanceof Resolver.SilentDeviceException) {
      return Problem.Kind.TIMED_OUT;
    }
    Problem.Kind kind = Failures.kindOf(e);
    return kind == Problem.Kind.DENIED || kind == Problem.Kind.MALFORMED
        ? kind
        : Problem.Kind.FAILED;
  }

  /** Returns the place of an entry, or null if the name could lead anywhere else. */
  @Nullable Path entry(String entry) throws IOException {
    if (location == null
        || entry.isEmpty()
        || entry.equals(".")
        || entry.equals("..")
        || entry.indexOf('/') >= 0
        || entry.indexOf('\0') >= 0) {
      return null;
    }
    try {
      Path resolved = location.resolve(entry);
      // Windows has other separators, and drive letters.
      return location.getFileSystem().getSeparator().equals("/")
              || location.equals(resolved.getParent())
          ? resolved
          : null;
    } catch (InvalidPathException e) {
      throw new IOException("the name cannot be spelt in this locale; set LC_ALL=C.UTF-8", e);
    }
  }

  @Nullable Dir knownChild(String entry) {
    return entries.folders.get(entry);
  }

  Dir addChild(String entry, @Nullable Path place, BasicFileAttributes found) {
    Dir child = new Dir(sysfs, this, entry, place, found, new Entries(), pathOf(entry));
    entries.folders.put(entry, child);
    return child;
  }

  boolean isKnownAbsent(String entry) {
    return entries.isKnownAbsent(entry);
  }

  /** Returns the RDMA device whose files hang with these: its own and its function's, or null. */
  @Nullable String owningDevice() {
    if (!path.startsWith(DEVICES)) {
      return null;
    }
    int end = path.indexOf('/', DEVICES.length());
    return end < 0 ? path : path.startsWith("/device/", end) ? null : path.substring(0, end);
  }

  /** Returns whether this JVM has read so little that an {@link OpenDir} would not pay. */
  public boolean prefersStreams() {
    return location != null && Io.prefersStreams(location);
  }

  @Nullable Path location() {
    return location;
  }

  /** Returns this folder or, if it is imaginary, the real one beneath it. */
  Dir mount() {
    return location != null ? this : requireNonNull(knownChild(list().get(0))).mount();
  }

  Dir top() {
    return parent == null ? this : parent.top();
  }

  Node node() {
    return new Node(this, null, attributes);
  }

  Sysfs sysfs() {
    return sysfs;
  }
}
