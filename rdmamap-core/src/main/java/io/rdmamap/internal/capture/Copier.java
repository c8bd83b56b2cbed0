package io.rdmamap.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Interner;
import io.rdmamap.internal.capture.Entry.Kind;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.OpenDir;
import io.rdmamap.internal.fs.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns files, links and folders into entries, at their real paths and with their failures. */
final class Copier {
  private record Place(String parent, String name) {}

  private final Map<Place, Entry> entries = new LinkedHashMap<>();
  private final Interner<String> strings;
  private final Map<String, List<String>> listings = new HashMap<>();
  private final IdentityHashMap<Dir, String> paths = new IdentityHashMap<>();
  private final Map<Place, Dir> folders = new HashMap<>();
  private final Set<String> tables = new HashSet<>();
  private final ByteBuffer scratch = ByteBuffer.allocate(Attribute.SHORT_READ);
  private ByteBuffer lastBytes = ByteBuffer.allocate(0);
  private String lastText = "";

  Copier(Interner<String> strings) {
    this.strings = strings;
  }

  List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  /** Returns the path that passes through no link. */
  String pathOf(Dir dir) {
    String path = dir.isTop() ? "" : paths.get(dir);
    if (path == null) {
      path = strings.intern(pathOf(dir.parent()) + "/" + dir.name());
      paths.put(dir, path);
    }
    return path;
  }

  /** Records a folder, and returns its names; none if it is absent or cannot be listed. */
  List<String> list(@Nullable Dir dir) {
    return dir == null ? List.of() : listings.computeIfAbsent(pathOf(dir), path -> list(dir, path));
  }

  private List<String> list(Dir dir, String path) {
    try {
      List<String> names = dir.listOrThrow();
      names.replaceAll(strings::intern); // The folder remembers this very list.
      return names;
    } catch (AccessDeniedException e) {
      put(new Entry(Kind.DENIED_DIRECTORY, path, ""));
    } catch (NoSuchFileException e) {
      // Removed since it was found.
    } catch (IOException e) {
      put(new Entry(Kind.UNLISTABLE, path, Failures.describe(e)));
    }
    return List.of();
  }

  /** Records the way to a folder, links included, and returns it; null if there is none. */
  @Nullable Dir folder(@Nullable Dir from, String relative) {
    Dir dir = from;
    for (String name : relative.split("/", -1)) {
      dir = dir == null ? null : child(dir, name);
    }
    return dir;
  }

  private @Nullable Dir child(Dir holder, String name) {
    Place place = new Place(pathOf(holder), name);
    Dir dir = folders.get(place);
    if (dir != null) {
      return dir;
    }
    String target = holder.isLink(name) ? holder.linkTarget(name) : null;
    try {
      dir = holder.resolveDir(name);
    } catch (NotDirectoryException e) {
      file(holder, name);
      return null;
    } catch (AccessDeniedException e) {
      list(holder);
      if (target != null) {
        // Some folder on the link's way is closed, so the link stands for it.
        add(Kind.DENIED_DIRECTORY, holder, name, "");
      }
      return null;
    } catch (IOException e) {
      // It dangles or loops, and is recorded as it is.
    }
    if (dir != null && !dir.isTop()) {
      folders.put(place, dir);
      Place found = new Place(pathOf(dir.parent()), dir.name());
      entries.putIfAbsent(found, new Entry(Kind.DIRECTORY, found.parent(), found.name(), "", 1));
    }
    if (target != null) {
      add(Kind.LINK, holder, name, dir == null ? inside(holder, target) : relative(holder, dir));
    }
    return dir;
  }

  private String inside(Dir holder, String target) {
    return EntryParser.leavesRoot(pathOf(holder), target)
        ? target.replaceAll("(^|/)(\\.\\.(/|$))+", "/")
        : target;
  }

  /** As kernfs spells a link: up to the common folder, then down to the target's own name. */
  private String relative(Dir from, Dir to) {
    if (to.isTop()) {
      return "/";
    }
    String holder = pathOf(to.parent()) + "/";
    StringBuilder up = new StringBuilder();
    Dir common = from;
    for (; !holder.startsWith(pathOf(common) + "/"); common = common.parent()) {
      up.append("../");
    }
    return up + holder.substring(pathOf(common).length() + 1) + to.name();
  }

  /** Records the plain files of a folder whose names are wanted. */
  void files(@Nullable Dir dir, Predicate<String> wanted) {
    if (dir != null) {
      readAll(dir, name -> wanted.test(name) && isNew(dir, name) && dir.isPlain(name), this::put);
    }
  }

  /** Records every entry of a folder that should hold only files, in the cheapest way. */
  void attributes(@Nullable Dir dir) {
    if (dir != null) {
      readAll(dir, name -> isNew(dir, name), this::put);
    }
  }

  private void readAll(Dir dir, Predicate<String> wanted, Consumer<Entry> sink) {
    List<String> names = list(dir);
    String folder = pathOf(dir);
    try (OpenDir open = OpenDir.of(dir)) {
      Reader reader = name -> content(dir.attribute(name).read(scratch, open));
      for (String name : names) {
        Entry entry = wanted.test(name) ? read(folder, name, reader) : null;
        if (entry != null) {
          sink.accept(entry);
        }
      }
    }
  }

  private boolean isNew(Dir dir, String name) {
    return !entries.containsKey(new Place(pathOf(dir), name));
  }

  /**
   * Records a folder of numbered slots, and returns the distinct texts that it had not recorded
   * yet. Empty slots are most of a large host's files, so they are folded at once.
   */
  Set<String> table(@Nullable Dir dir) {
    Set<String> texts = new LinkedHashSet<>();
    if (dir != null && tables.add(pathOf(dir))) {
      List<Entry> slots = new ArrayList<>();
      readAll(dir, name -> true, slots::add);
      for (Entry slot : Ranges.fold(slots)) {
        put(slot);
        texts.add(textOf(slot));
      }
    }
    return texts;
  }

  /** Records a file, and returns its trimmed text; empty if it has none. */
  String file(Dir dir, String name) {
    return text(pathOf(dir), name, file -> content(dir.attribute(file).read(scratch)));
  }

  /** Gives the text that stands for a file. */
  interface Reader {
    String read(String name) throws IOException;
  }

  /** Records a file by what a reader makes of it, or by how that fails. It is read at most once. */
  String text(String folder, String name, Reader reader) {
    Entry entry =
        entries.computeIfAbsent(new Place(folder, name), at -> read(folder, name, reader));
    return entry == null ? "" : textOf(entry);
  }

  /** Records a link in place of an entry and whatever was recorded beneath it. */
  void replaceWithLink(Dir holder, String name, String target) {
    String path = pathOf(holder) + "/" + name;
    entries.keySet().removeIf(place -> (place.parent() + "/").startsWith(path + "/"));
    add(Kind.LINK, holder, name, target);
  }

  private static @Nullable Entry read(String folder, String name, Reader reader) {
    try {
      return new Entry(Kind.FILE, folder, name, reader.read(name), 1);
    } catch (NoSuchFileException e) {
      return null;
    } catch (AccessDeniedException e) {
      return new Entry(Kind.DENIED, folder, name, "", 1);
    } catch (IOException e) {
      Kind kind = e instanceof FileSystemException ? Kind.UNOPENABLE : Kind.UNREADABLE;
      return new Entry(kind, folder, name, Failures.describe(e), 1);
    }
  }

  private static String textOf(Entry entry) {
    return entry.kind() == Kind.FILE ? entry.text().strip() : "";
  }

  /** Most files say what the one before them did, and share its text. */
  private String content(ByteBuffer read) {
    if (!read.flip().equals(lastBytes)) {
      lastBytes = ByteBuffer.allocate(read.limit()).put(read).flip();
      String text = new String(read.array(), read.arrayOffset(), read.limit(), UTF_8);
      lastText = strings.intern(text.indexOf('\ufffd') < 0 ? text : Text.decode(read) + "\n");
    }
    return lastText;
  }

  /** Records that a device node exists, without opening it. */
  void node(@Nullable Dir dir, String name) {
    if (dir != null && dir.has(name)) {
      add(Kind.NODE, dir, name, "");
    }
  }

  private void add(Kind kind, Dir holder, String name, String text) {
    put(new Entry(kind, pathOf(holder), name, text, 1));
  }

  void put(Entry entry) {
    entries.put(new Place(entry.parent(), entry.name()), entry);
  }
}
