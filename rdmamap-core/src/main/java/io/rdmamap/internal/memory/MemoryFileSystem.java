package io.rdmamap.internal.memory;

import com.google.common.collect.Lists;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.List;
import java.util.Set;

/** All its behaviour is in its provider. */
final class MemoryFileSystem extends FileSystem {
  private final MemoryProvider provider;

  MemoryFileSystem(MemoryProvider provider) {
    this.provider = provider;
  }

  @Override
  public Path getPath(String first, String... more) {
    return MemoryPath.parse(
        this, more.length == 0 ? first : String.join("/", Lists.asList(first, more)));
  }

  @Override
  public MemoryProvider provider() {
    return provider;
  }

  @Override
  public void close() {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean isOpen() {
    return provider.isOpen();
  }

  @Override
  public boolean isReadOnly() {
    return provider.isReadOnly();
  }

  @Override
  public String getSeparator() {
    return "/";
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    return List.of(getPath("/"));
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    return List.of();
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return Set.of("basic");
  }

  @Override
  public PathMatcher getPathMatcher(String pattern) {
    return FileSystems.getDefault().getPathMatcher(pattern);
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    throw new UnsupportedOperationException();
  }

  @Override
  public WatchService newWatchService() {
    throw new UnsupportedOperationException();
  }
}
