package io.rdmamap.testkit.internal.fs;

import com.google.common.collect.ImmutableList;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Set;

/** The file system that readers see. All its behaviour is in {@link LayerProvider}. */
final class LayerFileSystem extends FileSystem {
  private final Tree tree;
  private final FileSystem jimfs;
  private final LayerProvider provider;

  LayerFileSystem(Tree tree, FileSystem jimfs) {
    this.tree = tree;
    this.jimfs = jimfs;
    this.provider = new LayerProvider(tree, this, jimfs.provider());
  }

  @Override
  public FileSystemProvider provider() {
    return provider;
  }

  @Override
  public void close() {
    tree.close();
  }

  @Override
  public boolean isOpen() {
    return jimfs.isOpen();
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public String getSeparator() {
    return "/";
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    return ImmutableList.of(getPath("/"));
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    return jimfs.getFileStores();
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return jimfs.supportedFileAttributeViews();
  }

  @Override
  public Path getPath(String first, String... more) {
    return new LayerPath(this, jimfs.getPath(first, more));
  }

  @Override
  public PathMatcher getPathMatcher(String syntaxAndPattern) {
    return jimfs.getPathMatcher(syntaxAndPattern);
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    return jimfs.getUserPrincipalLookupService();
  }

  @Override
  public WatchService newWatchService() {
    throw new UnsupportedOperationException("sysfs reports no changes of RDMA attributes");
  }
}
