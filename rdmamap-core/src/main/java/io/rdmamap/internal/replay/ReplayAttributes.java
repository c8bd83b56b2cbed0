package io.rdmamap.internal.replay;

import io.rdmamap.internal.capture.CapturedFile;
import io.rdmamap.internal.capture.Entry.Kind;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;

/** What {@code stat} says of a captured file. */
record ReplayAttributes(CapturedFile fileKey) implements BasicFileAttributes {
  private static final FileTime NEVER = FileTime.fromMillis(0);

  /** As in sysfs, a file's size says nothing. A folder of size 0 would pass for real sysfs. */
  private static final int PAGE = 4096;

  @Override
  public boolean isRegularFile() {
    return !isDirectory() && !isSymbolicLink();
  }

  @Override
  public boolean isDirectory() {
    return fileKey.isDirectory();
  }

  @Override
  public boolean isSymbolicLink() {
    return fileKey.kind() == Kind.LINK;
  }

  @Override
  public boolean isOther() {
    return false;
  }

  @Override
  public long size() {
    return PAGE;
  }

  @Override
  public FileTime lastModifiedTime() {
    return NEVER;
  }

  @Override
  public FileTime lastAccessTime() {
    return NEVER;
  }

  @Override
  public FileTime creationTime() {
    return NEVER;
  }
}
