package io.rdmamap.testkit.internal.fs;

import static io.rdmamap.testkit.internal.fs.LayerPath.unwrap;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.rdmamap.testkit.internal.fs.Access.Kind;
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
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Passes each operation to jimfs, after logging it and applying the faults of its file. */
final class LayerProvider extends FileSystemProvider {
  private final Tree tree;
  private final LayerFileSystem layer;
  private final FileSystemProvider jimfs;

  LayerProvider(Tree tree, LayerFileSystem layer, FileSystemProvider jimfs) {
    this.tree = tree;
    this.layer = layer;
    this.jimfs = jimfs;
  }

  /** Logs an access, and returns the attributes if a reader can reach the file. */
  private LayerAttributes reach(Kind kind, Path path, LinkOption... options) throws IOException {
    String name = log(kind, path);
    BasicFileAttributes attributes;
    try {
      attributes = jimfs.readAttributes(unwrap(path), BasicFileAttributes.class, options);
    } catch (NoSuchFileException e) {
      throw parentIsDenied(unwrap(path)) ? new AccessDeniedException(name) : e;
    }
    Failure fault = tree.fault(attributes.fileKey());
    if (Failure.HIDDEN.equals(fault)) {
      throw new NoSuchFileException(name);
    } else if (Failure.UNREACHABLE.equals(fault)) {
      throw new AccessDeniedException(name);
    }
    return new LayerAttributes(attributes, name);
  }

  private boolean parentIsDenied(Path path) throws IOException {
    Path parent = path.getParent();
    if (!tree.hasFaults() || parent == null || !Files.isDirectory(parent)) {
      return false;
    }
    Failure fault = tree.fault(Tree.key(parent.toRealPath()));
    return Failure.DENIED.equals(fault) || Failure.UNREACHABLE.equals(fault);
  }

  private void checkOpens(LayerAttributes file) throws IOException {
    Failure fault = tree.fault(file.fileKey());
    if (Failure.DENIED.equals(fault)) {
      throw new AccessDeniedException(file.path());
    } else if (fault != null && fault.stage() == Failure.Stage.OPEN) {
      throw new FileSystemException(file.path(), null, fault.message());
    }
  }

  private String log(Kind kind, Path path) {
    String name = unwrap(path).toAbsolutePath().toString();
    tree.record(new Access(kind, name));
    return name;
  }

  private Path written(Path path) {
    log(Kind.WRITE, path);
    return unwrap(path);
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    synchronized (tree) {
      if (options.contains(StandardOpenOption.WRITE)
          || options.contains(StandardOpenOption.APPEND)) {
        return jimfs.newFileChannel(written(path), options, attributes);
      }
      LayerAttributes file =
          options.contains(NOFOLLOW_LINKS)
              ? reach(Kind.OPEN, path, NOFOLLOW_LINKS)
              : reach(Kind.OPEN, path);
      checkOpens(file);
      FileChannel inner = jimfs.newFileChannel(unwrap(path), options);
      var channel = new AttributeChannel(tree, inner, file.fileKey(), file.path(), file.size());
      tree.opened(channel);
      return channel;
    }
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return newFileChannel(path, options, attributes);
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path directory, DirectoryStream.Filter<? super Path> filter) throws IOException {
    synchronized (tree) {
      LayerAttributes attributes = reach(Kind.LIST, directory);
      checkOpens(attributes);
      List<Path> entries = new ArrayList<>();
      try (DirectoryStream<Path> stream = Files.newDirectoryStream(unwrap(directory))) {
        for (Path entry : stream) {
          Path wrapped = new LayerPath(layer, entry);
          boolean hidden = tree.hasFaults() && Failure.HIDDEN.equals(tree.fault(Tree.key(entry)));
          if (!hidden && filter.accept(wrapped)) {
            entries.add(wrapped);
          }
        }
      }
      // kernfs lists in hash order. jimfs sorts, which would hide a reader that forgets to.
      Collections.reverse(entries);
      var listing = new EntryStream(tree, attributes.path(), entries);
      tree.opened(listing);
      return listing;
    }
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    if (type != BasicFileAttributes.class) {
      throw new UnsupportedOperationException("only basic attributes are simulated");
    }
    synchronized (tree) {
      return type.cast(reach(Kind.STAT, path, options));
    }
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options)
      throws IOException {
    BasicFileAttributes basic = readAttributes(path, BasicFileAttributes.class, options);
    Map<String, Object> values = new HashMap<>(jimfs.readAttributes(unwrap(path), names, options));
    values.replace("size", basic.size());
    values.replace("isRegularFile", basic.isRegularFile());
    values.replace("isOther", basic.isOther());
    return values;
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    synchronized (tree) {
      LayerAttributes file = reach(Kind.STAT, path);
      if (modes.length > 0 && Failure.DENIED.equals(tree.fault(file.fileKey()))) {
        throw new AccessDeniedException(file.path());
      }
    }
  }

  @Override
  public Path readSymbolicLink(Path link) throws IOException {
    synchronized (tree) {
      reach(Kind.STAT, link, NOFOLLOW_LINKS);
      return new LayerPath(layer, jimfs.readSymbolicLink(unwrap(link)));
    }
  }

  @Override
  public void delete(Path path) throws IOException {
    tree.delete(written(path));
  }

  @Override
  public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
    jimfs.createDirectory(written(directory), attributes);
  }

  @Override
  public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes)
      throws IOException {
    jimfs.createSymbolicLink(written(link), unwrap(target), attributes);
  }

  @Override
  public void copy(Path source, Path target, CopyOption... options) throws IOException {
    jimfs.copy(unwrap(source), written(target), options);
  }

  @Override
  public void move(Path source, Path target, CopyOption... options) throws IOException {
    jimfs.move(written(source), written(target), options);
  }

  @Override
  public void setAttribute(Path path, String name, Object value, LinkOption... options)
      throws IOException {
    jimfs.setAttribute(written(path), name, value, options);
  }

  @Override
  public <V extends FileAttributeView> @Nullable V getFileAttributeView(
      Path path, Class<V> type, LinkOption... options) {
    return jimfs.getFileAttributeView(unwrap(path), type, options);
  }

  @Override
  public boolean isSameFile(Path first, Path second) throws IOException {
    return second instanceof LayerPath && jimfs.isSameFile(unwrap(first), unwrap(second));
  }

  @Override
  public boolean isHidden(Path path) throws IOException {
    return jimfs.isHidden(unwrap(path));
  }

  @Override
  public FileStore getFileStore(Path path) throws IOException {
    return jimfs.getFileStore(unwrap(path));
  }

  @Override
  public String getScheme() {
    return jimfs.getScheme();
  }

  @Override
  public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
    throw new UnsupportedOperationException("use FakeHost.builder()");
  }

  @Override
  public FileSystem getFileSystem(URI uri) {
    throw new UnsupportedOperationException("use FakeHost.root()");
  }

  @Override
  public Path getPath(URI uri) {
    throw new UnsupportedOperationException("use FakeHost.root()");
  }
}
