package io.rdmamap.internal.replay;

import io.rdmamap.internal.capture.CapturedFile;
import io.rdmamap.internal.capture.Entry.Kind;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.NotLinkException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.ReadOnlyFileSystemException;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers as the captured host did, failures included. */
final class ReplayProvider extends FileSystemProvider {
  private static final int MOST_LINKS = 40;

  private final CapturedFile root;

  ReplayProvider(CapturedFile root) {
    this.root = root;
  }

  private CapturedFile find(Path path, boolean followsLast) throws IOException {
    Deque<String> ahead = new ArrayDeque<>(ReplayPath.of(path).names());
    Deque<CapturedFile> above = new ArrayDeque<>();
    CapturedFile at = root;
    int links = 0;
    while (!ahead.isEmpty()) {
      String name = ahead.pop();
      CapturedFile next = at.children().get(name);
      if (name.equals(".")) {
        continue;
      }
      if (at.kind() == Kind.DENIED_DIRECTORY) {
        throw new AccessDeniedException(path.toString());
      } else if (name.equals("..")) {
        at = above.isEmpty() ? root : above.pop();
      } else if (next == null) {
        throw new NoSuchFileException(path.toString());
      } else if (next.kind() != Kind.LINK || (ahead.isEmpty() && !followsLast)) {
        above.push(at);
        at = next;
      } else if (++links > MOST_LINKS) {
        throw new FileSystemException(path.toString(), null, "Too many levels of symbolic links");
      } else {
        ReplayPath target = ReplayPath.parse(path.getFileSystem(), next.text());
        target.names().reverse().forEach(ahead::push);
        if (target.isAbsolute()) {
          above.clear();
          at = root;
        }
      }
    }
    return at;
  }

  private CapturedFile open(Path path, boolean followsLast) throws IOException {
    CapturedFile file = find(path, followsLast);
    return switch (file.kind()) {
      case DENIED, DENIED_DIRECTORY -> throw new AccessDeniedException(path.toString());
      case UNOPENABLE, UNLISTABLE ->
          throw new FileSystemException(path.toString(), null, file.text());
      default -> file;
    };
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
      throw new ReadOnlyFileSystemException();
    }
    CapturedFile file = open(path, !options.contains(LinkOption.NOFOLLOW_LINKS));
    if (file.isDirectory() || file.kind() == Kind.LINK) {
      throw new FileSystemException(path.toString(), null, "not a regular file");
    }
    return new ReplayChannel(file);
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path path, DirectoryStream.Filter<? super Path> filter) throws IOException {
    CapturedFile folder = open(path, true);
    if (!folder.isDirectory()) {
      throw new NotDirectoryException(path.toString());
    }
    List<Path> entries = new ArrayList<>();
    for (String name : folder.children().keySet()) {
      Path entry = path.resolve(name);
      if (filter.accept(entry)) {
        entries.add(entry);
      }
    }
    return new DirectoryStream<>() {
      @Override
      public Iterator<Path> iterator() {
        return entries.iterator();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Path readSymbolicLink(Path path) throws IOException {
    CapturedFile link = find(path, false);
    if (link.kind() != Kind.LINK) {
      throw new NotLinkException(path.toString());
    }
    return path.getFileSystem().getPath(link.text());
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    if (type != BasicFileAttributes.class) {
      throw new UnsupportedOperationException();
    }
    return type.cast(new ReplayAttributes(find(path, options.length == 0)));
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    if (modes.length == 0) {
      find(path, true);
    } else {
      open(path, true);
    }
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return newFileChannel(path, options);
  }

  @Override
  public String getScheme() {
    return "rdmamap-capture";
  }

  @Override
  public boolean isSameFile(Path one, Path other) {
    return one.equals(other);
  }

  @Override
  public boolean isHidden(Path path) {
    return false;
  }

  @Override
  public <V extends FileAttributeView> @Nullable V getFileAttributeView(
      Path path, Class<V> type, LinkOption... options) {
    return null;
  }

  @Override
  public FileStore getFileStore(Path path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileSystem getFileSystem(URI uri) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Path getPath(URI uri) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void createDirectory(Path path, FileAttribute<?>... attributes) {
    throw new ReadOnlyFileSystemException();
  }

  @Override
  public void delete(Path path) {
    throw new ReadOnlyFileSystemException();
  }

  @Override
  public void copy(Path from, Path to, CopyOption... options) {
    throw new ReadOnlyFileSystemException();
  }

  @Override
  public void move(Path from, Path to, CopyOption... options) {
    throw new ReadOnlyFileSystemException();
  }

  @Override
  public void setAttribute(Path path, String name, Object value, LinkOption... options) {
    throw new ReadOnlyFileSystemException();
  }
}
