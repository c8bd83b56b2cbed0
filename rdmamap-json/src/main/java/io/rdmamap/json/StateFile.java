package io.rdmamap.json;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rdmamap.health.LinkHistory;
import io.rdmamap.internal.capture.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * A {@link LinkHistory} in a file, as {@code rdmamap doctor --state} keeps it. Any number of
 * threads and processes may share the file. They take turns by a lock on a hidden file beside it.
 *
 * <pre>{@code
 * Instant began = Instant.now();
 * Evidence evidence = policy.gather(host);
 * LinkHistory history =
 *     StateFile.update(file, saved -> saved.after(evidence, began, Instant.now(), memory));
 * }</pre>
 */
public final class StateFile {
  /** A writer holds the lock for milliseconds, unless it has been stopped. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private StateFile() {}

  /**
   * Returns the saved history, which is empty if there is no file yet.
   *
   * @throws RdmaException if the file holds something else
   */
  public static LinkHistory read(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException("it is not a regular file");
    } else if (Files.notExists(file) || Files.size(file) == 0) {
      return LinkHistory.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      return RdmaJson.read(in, LinkHistory.class);
    }
  }

  /**
   * Replaces the saved history by what a step makes of it, with no other update in between.
   *
   * @throws RdmaException if the file holds something else, which is then left as it is
   */
  public static synchronized LinkHistory update(Path file, UnaryOperator<LinkHistory> step)
      throws IOException, InterruptedException {
    read(file); // Another program's file gets no lock beside it.
    try (FileChannel lock = openLock(Files.exists(file) ? file.toRealPath() : file)) {
      for (long end = System.nanoTime() + PATIENCE.toNanos(); lock.tryLock() == null; ) {
        if (System.nanoTime() - end > 0) {
          throw new IOException(
              "another process has had it locked for " + PATIENCE.toSeconds() + " s");
        }
        Thread.sleep(5);
      }
      LinkHistory next = step.apply(read(file));
      AtomicFile.write(file, out -> out.write(RdmaJson.write(next) + "\n"));
      return next;
    }
  }

  /** The state is replaced at each update, so a lock on that file would guard nothing. */
  private static FileChannel openLock(Path file) throws IOException {
    Path lock = file.resolveSibling("." + file.getFileName() + ".lock");
    try {
      Files.createFile(lock);
      // One run by root must not lock out the user who usually checks.
      PosixFileAttributeView view =
          Files.getFileAttributeView(lock, PosixFileAttributeView.class, NOFOLLOW_LINKS);
      if (view != null) {
        view.setPermissions(PosixFilePermissions.fromString("rw-rw-rw-"));
      }
    } catch (FileAlreadyExistsException e) {
      // An earlier run made it.
    }
    return FileChannel.open(lock, WRITE, NOFOLLOW_LINKS);
  }
}
