package io.rdmamap.internal.memory;

import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;

/** What {@code stat} says of a file. */
public record MemoryAttributes(Object fileKey, FileType type, long size, FileTime lastModifiedTime)
    implements BasicFileAttributes {
  /** The size that sysfs claims for every attribute. */
  public static final int PAGE = 4096;

  /** What a file is. */
  public enum FileType {
    FILE,
    FOLDER,
    LINK,
    DEVICE_NODE
  }

  @Override
  public boolean isRegularFile() {
    return type == FileType.FILE;
  }

  @Override
  public boolean isDirectory() {
    return type == FileType.FOLDER;
  }

  @Override
  public boolean isSymbolicLink() {
    return type == FileType.LINK;
  }

  @Override
  public boolean isOther() {
    return type == FileType.DEVICE_NODE;
  }

  @Override
  public FileTime lastAccessTime() {
    return lastModifiedTime;
  }

  @Override
  public FileTime creationTime() {
    return lastModifiedTime;
  }
}
