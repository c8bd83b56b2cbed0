package io.rdmamap.internal.replay;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A path in a capture. Unlike the platform's, it can spell any name in any locale. */
record ReplayPath(FileSystem system, boolean isAbsolute, ImmutableList<String> names)
    implements Path {
  private static final Splitter NAMES = Splitter.on('/').omitEmptyStrings();

  static ReplayPath parse(FileSystem system, String text) {
    return new ReplayPath(system, text.startsWith("/"), ImmutableList.copyOf(NAMES.split(text)));
  }

  static ReplayPath of(Path path) {
    if (path instanceof ReplayPath own) {
      return own;
    }
    throw new ProviderMismatchException();
  }

  private ReplayPath with(boolean absolute, Iterable<String> others) {
    return new ReplayPath(system, absolute, ImmutableList.copyOf(others));
  }

  @Override
  public Path normalize() {
    List<String> kept = new ArrayList<>();
    for (String name : names) {
      if (name.equals("..") && !kept.isEmpty() && !kept.get(kept.size() - 1).equals("..")) {
        kept.remove(kept.size() - 1);
      } else if (!name.equals(".") && !(isAbsolute && name.equals(".."))) {
        kept.add(name);
      }
    }
    return with(isAbsolute, kept);
  }

  @Override
  public Path relativize(Path other) {
    List<String> to = of(other).names;
    int common = 0;
    while (common < Math.min(names.size(), to.size()) && names.get(common).equals(to.get(common))) {
      common++;
    }
    return with(
        false,
        Iterables.concat(
            Collections.nCopies(names.size() - common, ".."), to.subList(common, to.size())));
  }

  @Override
  public FileSystem getFileSystem() {
    return system;
  }

  @Override
  public @Nullable Path getRoot() {
    return isAbsolute ? with(true, List.of()) : null;
  }

  @Override
  public @Nullable Path getFileName() {
    return names.isEmpty() ? null : getName(names.size() - 1);
  }

  @Override
  public @Nullable Path getParent() {
    return names.size() <= 1
        ? (names.isEmpty() ? null : getRoot())
        : with(isAbsolute, names.subList(0, names.size() - 1));
  }

  @Override
  public int getNameCount() {
    return names.size();
  }

  @Override
  public Path getName(int index) {
    return subpath(index, index + 1);
  }

  @Override
  public Path subpath(int begin, int end) {
    return with(false, names.subList(begin, end));
  }

  @Override
  public boolean startsWith(Path other) {
    return other instanceof ReplayPath that
        && equals(with(that.isAbsolute, names))
        && Collections.indexOfSubList(names, that.names) == 0;
  }

  @Override
  public boolean endsWith(Path other) {
    return other instanceof ReplayPath that
        && (that.isAbsolute
            ? equals(that)
            : Collections.indexOfSubList(names.reverse(), that.names.reverse()) == 0);
  }

  @Override
  public Path resolve(Path other) {
    return other.isAbsolute() ? other : with(isAbsolute, Iterables.concat(names, of(other).names));
  }

  @Override
  public Path toAbsolutePath() {
    return with(true, names);
  }

  @Override
  public Path toRealPath(LinkOption... options) {
    throw new UnsupportedOperationException();
  }

  @Override
  public URI toUri() {
    throw new UnsupportedOperationException();
  }

  @Override
  public WatchKey register(
      WatchService service, WatchEvent.Kind<?>[] kinds, WatchEvent.Modifier... modifiers) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int compareTo(Path other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return (isAbsolute ? "/" : "") + String.join("/", names);
  }
}
