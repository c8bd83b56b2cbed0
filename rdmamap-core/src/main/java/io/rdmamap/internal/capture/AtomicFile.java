package io.rdmamap.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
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

  /** Gives a file's text, a piece at a time. */
  public interface Content {
    void writeTo(Writer out) throws IOException;
  }

  /** Writes in UTF-8. */
  public static void write(Path file, Content content) throws IOException {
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
        Writer text =
            new BufferedWriter(new OutputStreamWriter(Channels.newOutputStream(out), UTF_8));
        content.writeTo(text);
        text.flush();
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
