package io.rdmamap.internal.capture;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file whole or not at all. */
public final class AtomicFile {
  private AtomicFile() {}

  public static void write(Path file, byte[] content) throws IOException {
    boolean replacing = Files.exists(file);
    if (replacing && !Files.isRegularFile(file)) {
      // Renaming over /dev/null or a pipe would destroy it.
      throw new FileSystemException(file.toString(), null, "it is not a regular file");
    }
    Path target = replacing ? file.toRealPath() : file;
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path partial = target.resolveSibling(".rdmamap-" + unique + ".tmp");
    // A channel closes itself if it is used while the flag is set.
    boolean interrupted = Thread.interrupted();
    try {
      try (FileChannel out = FileChannel.open(partial, CREATE_NEW, WRITE)) {
        if (replacing && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
          Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(target));
        }
        for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
          out.write(rest);
        }
        out.force(false);
      }
      Files.move(
          partial, target, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      Files.deleteIfExists(partial);
    }
  }
}
