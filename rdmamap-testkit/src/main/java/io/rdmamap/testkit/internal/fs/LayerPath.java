package io.rdmamap.testkit.internal.fs;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.jspecify.annotations.Nullable;

/** A jimfs path whose operations go through the layer. */
record LayerPath(LayerFileSystem layer, Path inner) implements Path {
  static Path unwrap(Path path) {
    if (path instanceof LayerPath layered) {
      return layered.inner;
    }
    throw new ProviderMismatchException(path + " is not a path of a FakeHost");
  }

  private Path wrap(Path path) {
    return new LayerPath(layer, path);
  }

  private @Nullable Path wrapNullable(@Nullable Path path) {
    return path == null ? null : wrap(path);
  }

  @Override
  public FileSystem getFileSystem() {
    return layer;
  }

  @Override
  public boolean isAbsolute() {
    return inner.isAbsolute();
  }

  @Override
  public @Nullable Path getRoot() {
    return wrapNullable(inner.getRoot());
  }

  @Override
  public @Nullable Path getFileName() {
    return wrapNullable(inner.getFileName());
  }

  @Override
  public @Nullable Path getParent() {
    return wrapNullable(inner.getParent());
  }

  @Override
  public int getNameCount() {
    return inner.getNameCount();
  }

  @Override
  public Path getName(int index) {
    return wrap(inner.getName(index));
  }

  @Override
  public Path subpath(int begin, int end) {
    return wrap(inner.subpath(begin, end));
  }

  @Override
  public boolean startsWith(Path other) {
    return other instanceof LayerPath that && inner.startsWith(that.inner);
  }

  @Override
  public boolean endsWith(Path other) {
    return other instanceof LayerPath that && inner.endsWith(that.inner);
  }

  @Override
  public Path normalize() {
    return wrap(inner.normalize());
  }

  @Override
  public Path resolve(Path other) {
    return wrap(inner.resolve(unwrap(other)));
  }

  @Override
  public Path relativize(Path other) {
    return wrap(inner.relativize(unwrap(other)));
  }

  @Override
  public URI toUri() {
    return inner.toUri();
  }

  @Override
  public Path toAbsolutePath() {
    return wrap(inner.toAbsolutePath());
  }

  @Override
  public Path toRealPath(LinkOption... options) throws IOException {
    layer.provider().checkAccess(this);
    return wrap(inner.toRealPath(options));
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw new UnsupportedOperationException("sysfs reports no changes of RDMA attributes");
  }

  @Override
  public int compareTo(Path other) {
    return inner.compareTo(((LayerPath) other).inner);
  }

  @Override
  public String toString() {
    return inner.toString();
  }
}
