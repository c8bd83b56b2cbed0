package io.rdmamap.internal.fs;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import org.jspecify.annotations.Nullable;

/**
 * A folder that is held open while its files are read. Opening a file by its name alone spares the
 * kernel a walk of the whole path, which is a fifth of the cost of reading a counter once.
 */
public final class OpenDir implements AutoCloseable {
  private final SecureDirectoryStream<Path> stream;

  private OpenDir(SecureDirectoryStream<Path> stream) {
    this.stream = stream;
  }

  /** Opens a folder of real sysfs; null where that cannot be done, and paths must serve. */
  public static @Nullable OpenDir of(Dir dir) {
    Path location = dir.location();
    if (location == null
        || !dir.isKernfs()
        || location.getFileSystem() != FileSystems.getDefault()) {
      return null;
    }
    try {
      SecureDirectoryStream<Path> stream = Io.openDirectory(location);
      return stream == null ? null : new OpenDir(stream);
    } catch (IOException e) {
      return null;
    }
  }

  /** Opens a file by a name that this folder listed. */
  FileChannel open(String name) throws IOException {
    return Io.open(stream, Path.of(name));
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
