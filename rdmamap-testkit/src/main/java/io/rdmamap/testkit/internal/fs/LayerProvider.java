package io.rdmamap.testkit.internal.fs;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.collect.Lists;
import io.rdmamap.internal.memory.MemoryAttributes;
import io.rdmamap.internal.memory.MemoryAttributes.FileType;
import io.rdmamap.internal.memory.MemoryProvider;
import io.rdmamap.testkit.internal.fs.Access.Kind;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Passes each operation to jimfs, after logging it and applying the faults of its file. */
final class LayerProvider extends MemoryProvider {
  private final Tree tree;
  private final FileSystem jimfs;

  LayerProvider(Tree tree, FileSystem jimfs) {
    this.tree = tree;
    this.jimfs = jimfs;
  }

  private Path unwrap(Path path) {
    return jimfs.getPath(path.toString());
  }

  /** Logs an access, and returns the attributes if a reader can reach the file. */
  private MemoryAttributes reach(Kind kind, Path path, LinkOption... options) throws IOException {
    String name = log(kind, path);
    BasicFileAttributes attributes;
    try {
      attributes = Files.readAttributes(unwrap(path), BasicFileAttributes.class, options);
    } catch (NoSuchFileException e) {
      throw parentIsDenied(unwrap(path)) ? new AccessDeniedException(name) : e;
    }
    Failure fault = tree.fault(attributes.fileKey());
    if (Failure.HIDDEN.equals(fault)) {
      throw new NoSuchFileException(name);
    } else if (Failure.UNREACHABLE.equals(fault)) {
      throw new AccessDeniedException(name);
    }
    FileType type = attributes.isDirectory() ? FileType.FOLDER : FileType.LINK;
    if (attributes.isRegularFile()) {
      type = name.startsWith("/dev/") ? FileType.DEVICE_NODE : FileType.FILE;
    }
    boolean attribute = type == FileType.FILE && name.startsWith("/sys/");
    long size = attribute ? MemoryAttributes.PAGE : attributes.size();
    return new MemoryAttributes(attributes.fileKey(), type, size, attributes.lastModifiedTime());
  }

  private boolean parentIsDenied(Path path) throws IOException {
    Path parent = path.getParent();
    if (!tree.hasFaults() || parent == null || !Files.isDirectory(parent)) {
      return false;
    }
    Failure fault = tree.fault(Tree.key(parent.toRealPath()));
    return Failure.DENIED.equals(fault) || Failure.UNREACHABLE.equals(fault);
  }

  private void checkOpens(Path path, MemoryAttributes file) throws IOException {
    Failure fault = tree.fault(file.fileKey());
    if (Failure.DENIED.equals(fault)) {
      throw new AccessDeniedException(path.toString());
    } else if (fault != null && fault.stage() == Failure.Stage.OPEN) {
      throw new FileSystemException(path.toString(), null, fault.message());
    }
  }

  private String log(Kind kind, Path path) {
    String name = path.toAbsolutePath().toString();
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
      if (isWriting(options)) {
        return FileChannel.open(written(path), options, attributes);
      }
      MemoryAttributes file =
          options.contains(NOFOLLOW_LINKS)
              ? reach(Kind.OPEN, path, NOFOLLOW_LINKS)
              : reach(Kind.OPEN, path);
      checkOpens(path, file);
      String name = path.toAbsolutePath().toString();
      var channel = new AttributeChannel(tree, FileChannel.open(unwrap(path), options), name, file);
      tree.opened(channel, name);
      return channel;
    }
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path directory, DirectoryStream.Filter<? super Path> filter) throws IOException {
    synchronized (tree) {
      checkOpens(directory, reach(Kind.LIST, directory));
      List<String> names = new ArrayList<>();
      for (Node entry : new Node(tree, unwrap(directory)).entries()) {
        if (!Failure.HIDDEN.equals(entry.fault())) {
          names.add(entry.name());
        }
      }
      Object handle = new Object();
      // kernfs lists in hash order. jimfs sorts, which would hide a reader that forgets to.
      var entries = listing(directory, Lists.reverse(names), filter, () -> tree.closed(handle));
      tree.opened(handle, directory.toAbsolutePath().toString());
      return entries;
    }
  }

  @Override
  protected MemoryAttributes stat(Path path, LinkOption... options) throws IOException {
    synchronized (tree) {
      return reach(Kind.STAT, path, options);
    }
  }

  @Override
  protected String realPath(Path path, LinkOption... options) throws IOException {
    checkAccess(path);
    return unwrap(path).toRealPath(options).toString();
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options)
      throws IOException {
    BasicFileAttributes basic = stat(path, options);
    Map<String, Object> values = new HashMap<>(Files.readAttributes(unwrap(path), names, options));
    values.replace("size", basic.size());
    values.replace("isRegularFile", basic.isRegularFile());
    values.replace("isOther", basic.isOther());
    return values;
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    synchronized (tree) {
      MemoryAttributes file = reach(Kind.STAT, path);
      if (modes.length > 0 && Failure.DENIED.equals(tree.fault(file.fileKey()))) {
        throw new AccessDeniedException(path.toString());
      }
    }
  }

  @Override
  public Path readSymbolicLink(Path link) throws IOException {
    synchronized (tree) {
      reach(Kind.STAT, link, NOFOLLOW_LINKS);
      return link.getFileSystem().getPath(Files.readSymbolicLink(unwrap(link)).toString());
    }
  }

  @Override
  public void delete(Path path) throws IOException {
    tree.delete(written(path));
  }

  @Override
  public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
    Files.createDirectory(written(directory), attributes);
  }

  @Override
  public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes)
      throws IOException {
    Files.createSymbolicLink(written(link), unwrap(target), attributes);
  }

  @Override
  public void copy(Path source, Path target, CopyOption... options) throws IOException {
    Files.copy(unwrap(source), written(target), options);
  }

  @Override
  public void move(Path source, Path target, CopyOption... options) throws IOException {
    Files.move(written(source), written(target), options);
  }

  @Override
  public void setAttribute(Path path, String name, Object value, LinkOption... options)
      throws IOException {
    Files.setAttribute(written(path), name, value, options);
  }

  @Override
  public boolean isSameFile(Path first, Path second) throws IOException {
    return first.getFileSystem().equals(second.getFileSystem())
        && Files.isSameFile(unwrap(first), unwrap(second));
  }

  @Override
  protected boolean isOpen() {
    return jimfs.isOpen();
  }

  @Override
  protected boolean isReadOnly() {
    return false;
  }
}
