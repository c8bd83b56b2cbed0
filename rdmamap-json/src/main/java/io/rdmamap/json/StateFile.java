package io.rdmamap.json;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.internal.capture.AtomicFile;
import io.rdmamap.internal.failure.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.function.UnaryOperator;

/**
 * A {@link LinkHistory} in a file, as {@code rdmamap doctor --state} keeps it. Any number of
 * threads and processes may share the file. They take turns by a lock on a hidden file beside it.
 *
 * <pre>{@code
 * Instant began = Instant.now();
 * Evidence evidence = StateFile.remember(file, policy.gather(host), began, Duration.ofHours(1));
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
   * Adds some evidence to the saved history, and returns it with that history. If the file cannot
   * be read or written, the evidence {@linkplain Evidence#lacking says so}. A file that holds
   * something else is left as it is.
   *
   * @param began when the host began to be read
   * @param memory how long a link must go without a flap before its flaps are forgotten
   */
  public static Evidence remember(Path file, Evidence evidence, Instant began, Duration memory)
      throws InterruptedException {
    UnaryOperator<LinkHistory> step = saved -> saved.after(evidence, began, Instant.now(), memory);
    Evidence unsaved = evidence;
    String failure = "cannot use the state: ";
    try {
      unsaved = evidence.with(LinkHistory.class, step.apply(read(file)));
      failure = "cannot write the state: ";
      return evidence.with(LinkHistory.class, update(file, step));
    } catch (IOException | RdmaException e) {
      return unsaved.lacking(
          LinkHistory.class, Problem.of(file.toString(), failure + Failures.describe(e)));
    }
  }

  private static synchronized LinkHistory update(Path file, UnaryOperator<LinkHistory> step)
      throws IOException, InterruptedException {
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

  /**
   * Replaces any file that other programs read, such as a metrics or features file, as the state is
   * replaced: in one step, in UTF-8, and with its owner and permissions.
   *
   * @param pieces the text, which is asked for as it is written
   * @throws RdmaException if it cannot be written, in which case the file stays as it was
   */
  public static void replace(Path file, Iterable<String> pieces) {
    try {
      AtomicFile.write(
          file,
          out -> {
            for (String piece : pieces) {
              out.write(piece);
            }
          });
    } catch (IOException e) {
      throw Failures.cannotWrite(file, e);
    }
  }

  /**
   * For a shutdown hook: removes the temporary files of the library's writes in progress, a
   * capture's too, and refuses further writes.
   */
  public static void abandonWrites() {
    AtomicFile.abandonAll();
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
