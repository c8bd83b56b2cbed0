package io.rdmamap.internal.memory;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.net.UrlEscapers;
import java.io.IOException;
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

/**
 * Unlike the platform's paths, it can spell any name in any locale.
 *
 * @param text with no doubled slash, and none at the end unless it is the root
 */
record MemoryPath(MemoryFileSystem system, String text) implements Path {
  private static final Splitter NAMES = Splitter.on('/').omitEmptyStrings();

  static MemoryPath parse(MemoryFileSystem system, String text) {
    MemoryPath path = new MemoryPath(system, text);
    return text.endsWith("/") || text.contains("//")
        ? path.with(path.isAbsolute(), path.names())
        : path;
  }

  private static MemoryPath of(Path path) {
    if (path instanceof MemoryPath own) {
      return own;
    }
    throw new ProviderMismatchException(path + " is a path of another file system");
  }

  private List<String> names() {
    return NAMES.splitToList(text);
  }

  private MemoryPath with(boolean absolute, Iterable<String> names) {
    return new MemoryPath(system, (absolute ? "/" : "") + String.join("/", names));
  }

  @Override
  public boolean isAbsolute() {
    return text.startsWith("/");
  }

  @Override
  public Path normalize() {
    List<String> kept = new ArrayList<>();
    for (String name : names()) {
      if (name.equals("..") && !kept.isEmpty() && !kept.get(kept.size() - 1).equals("..")) {
        kept.remove(kept.size() - 1);
      } else if (!name.equals(".") && !(isAbsolute() && name.equals(".."))) {
        kept.add(name);
      }
    }
    return with(isAbsolute(), kept);
  }

  @Override
  public Path relativize(Path other) {
    List<String> from = names();
    List<String> to = of(other).names();
    int common = 0;
    while (common < Math.min(from.size(), to.size()) && from.get(common).equals(to.get(common))) {
      common++;
    }
    return with(
        false,
        Iterables.concat(
            Collections.nCopies(from.size() - common, ".."), to.subList(common, to.size())));
  }

  @Override
  public FileSystem getFileSystem() {
    return system;
  }

  @Override
  public @Nullable Path getRoot() {
    return isAbsolute() ? with(true, List.of()) : null;
  }

  @Override
  public @Nullable Path getFileName() {
    String last = text.substring(text.lastIndexOf('/') + 1);
    return last.isEmpty() ? null : new MemoryPath(system, last);
  }

  @Override
  public @Nullable Path getParent() {
    int slash = text.lastIndexOf('/');
    return slash < 0 || text.equals("/")
        ? null
        : new MemoryPath(system, text.substring(0, Math.max(slash, 1)));
  }

  @Override
  public int getNameCount() {
    return names().size();
  }

  @Override
  public Path getName(int index) {
    return subpath(index, index + 1);
  }

  @Override
  public Path subpath(int begin, int end) {
    return with(false, names().subList(begin, end));
  }

  @Override
  public boolean startsWith(Path other) {
    return other instanceof MemoryPath that
        && equals(with(that.isAbsolute(), names()))
        && Collections.indexOfSubList(names(), that.names()) == 0;
  }

  @Override
  public boolean endsWith(Path other) {
    return other instanceof MemoryPath that
        && (that.isAbsolute()
            ? equals(that)
            : Collections.indexOfSubList(Lists.reverse(names()), Lists.reverse(that.names())) == 0);
  }

  @Override
  public Path resolve(Path other) {
    String more = of(other).text;
    if (other.isAbsolute() || text.isEmpty()) {
      return other;
    }
    return parse(system, text + "/" + more);
  }

  @Override
  public Path toAbsolutePath() {
    return isAbsolute() ? this : new MemoryPath(system, "/" + text);
  }

  @Override
  public Path toRealPath(LinkOption... options) throws IOException {
    return parse(system, system.provider().realPath(this, options));
  }

  @Override
  public URI toUri() {
    return URI.create(
        system.provider().getScheme()
            + ":"
            + UrlEscapers.urlFragmentEscaper().escape(toAbsolutePath().toString()));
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
    return text;
  }
}
