package io.rdmamap.internal.fs;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import org.jspecify.annotations.Nullable;

/**
 * A folder that is held open while its files are read. Opening a file by its name alone spares the
 * kernel a walk of the whole path, which is a fifth of the cost of reading a counter once.
 */
public record OpenDir(SecureDirectoryStream<Path> stream, boolean isKernfs)
    implements AutoCloseable {

  /** Opens a folder; null where that cannot be done or does not pay, and paths must serve. */
  public static @Nullable OpenDir of(Dir dir) {
    Path location = dir.location();
    if (location == null || location.getFileSystem() != FileSystems.getDefault()) {
      return null;
    }
    try {
      DirectoryStream<Path> stream = Io.entries(location);
      if (stream instanceof SecureDirectoryStream<Path> secure) {
        return new OpenDir(secure, dir.isKernfs());
      }
      stream.close();
    } catch (IOException e) {
      // Opening the files by their paths gives the cause for each.
    }
    return null;
  }

  /** Opens a file by a name that this folder listed; null if it is no regular file. */
  @Nullable FileChannel open(String name) throws IOException {
    Path entry = Path.of(name);
    boolean regular =
        isKernfs
            || stream
                .getFileAttributeView(
                    entry, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                .readAttributes()
                .isRegularFile();
    return regular ? (FileChannel) stream.newByteChannel(entry, Io.READ) : null;
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException e) {
      // Nothing was written, and the descriptor is gone either way.
    }
  }
}
