package io.rdmamap.testkit.internal.fs;

import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;

/** Attributes as the kernel reports them: a page for any sysfs file, and nodes under /dev. */
record LayerAttributes(BasicFileAttributes inner, String path) implements BasicFileAttributes {
  private static final int PAGE = 4096;

  @Override
  public long size() {
    return inner.isRegularFile() && path.startsWith("/sys/") ? PAGE : inner.size();
  }

  @Override
  public boolean isRegularFile() {
    return inner.isRegularFile() && !isOther();
  }

  @Override
  public boolean isOther() {
    return inner.isRegularFile() && path.startsWith("/dev/");
  }

  @Override
  public boolean isDirectory() {
    return inner.isDirectory();
  }

  @Override
  public boolean isSymbolicLink() {
    return inner.isSymbolicLink();
  }

  @Override
  public Object fileKey() {
    return inner.fileKey();
  }

  @Override
  public FileTime lastModifiedTime() {
    return inner.lastModifiedTime();
  }

  @Override
  public FileTime lastAccessTime() {
    return inner.lastAccessTime();
  }

  @Override
  public FileTime creationTime() {
    return inner.creationTime();
  }
}
