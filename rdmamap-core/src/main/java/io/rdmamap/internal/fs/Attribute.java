package io.rdmamap.internal.fs;

import static java.util.Objects.requireNonNull;

import io.rdmamap.device.Problem;
import io.rdmamap.internal.call.DriverCall;
import io.rdmamap.internal.call.StuckException;
import io.rdmamap.internal.failure.BadContentException;
import io.rdmamap.internal.failure.Failures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One file of sysfs. It can be kept open between reads, within a budget. */
public final class Attribute {
  /** The longest attribute: a page, on the machines with the largest pages. */
  public static final int MOST_BYTES = 64 * 1024;

  /** Enough for any number and nearly any text, so that one read is the rule. */
  public static final int SHORT_READ = 256;

  private static final int PAGE = 4096;
  private static final int MOST_INTERRUPTS = 100;

  private final Dir dir;
  private final String name;
  private @Nullable FileBudget budget;
  private @Nullable FileChannel held;

  Attribute(Dir dir, String name) {
    this.dir = dir;
    this.name = name;
  }

  /** Lets this file stay open after a read while the budget lasts, until {@link #release}. */
  public Attribute keepOpen(FileBudget within) {
    budget = within.isEmpty() ? null : within;
    return this;
  }

  public String name() {
    return name;
  }

  /** Returns whether the next read goes to the same file as the last, whatever was renamed. */
  public boolean isHeld() {
    return held != null;
  }

  /**
   * Reads the value afresh.
   *
   * @return the bytes from 0 to the position: in {@code scratch}, or elsewhere if they are too many
   */
  public ByteBuffer read(ByteBuffer scratch) throws IOException {
    return read(scratch, null);
  }

  /** As {@link #read(ByteBuffer)}, through this file's folder if that is open. */
  public ByteBuffer read(ByteBuffer scratch, @Nullable OpenDir folder) throws IOException {
    return DriverCall.isWatched()
        ? watched(() -> readNow(scratch, folder))
        : readNow(scratch, folder);
  }

  /** A read that hangs is a problem even where its caller takes a failure for an empty value. */
  private <T> T watched(DriverCall<T> read) throws IOException {
    String owner = dir.owningDevice();
    try {
      return DriverCall.make(owner != null ? owner : dir.location() + "/" + name, read);
    } catch (StuckException e) {
      dir.sysfs()
          .problems()
          .add(
              Problem.of(
                  Problem.Kind.TIMED_OUT,
                  owner != null ? owner : dir.pathOf(name),
                  Failures.describe(e)));
      throw e;
    }
  }

  private ByteBuffer readNow(ByteBuffer scratch, @Nullable OpenDir folder) throws IOException {
    if (budget == null && folder == null && scratch.hasArray() && dir.prefersStreams()) {
      // A stream follows links, which can lead out of any root but the machine's own.
      Path plain =
          dir.isKernfs() && dir.sysfs().root().getNameCount() == 0 ? dir.entry(name) : null;
      if (Io.readStart(plain != null ? plain : regularFile(), scratch) && scratch.hasRemaining()) {
        return scratch;
      }
    }
    boolean interrupted = false;
    try {
      for (int attempt = 0; ; attempt++) {
        try {
          return readOnce(scratch, folder);
        } catch (ClosedChannelException e) {
          // An interrupt closes the channel, and any other that is read while the flag is set.
          interrupted |= Thread.interrupted();
          if (attempt == MOST_INTERRUPTS) {
            throw e;
          }
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private ByteBuffer readOnce(ByteBuffer scratch, @Nullable OpenDir folder) throws IOException {
    FileChannel channel = held != null ? held : open(folder);
    boolean keep = false;
    try {
      channel.read(scratch.clear(), 0);
      ByteBuffer bytes = scratch.hasRemaining() ? scratch : readLong(channel);
      // A file that failed is not kept: once its device has gone, it would fail for good.
      keep = held != null || (budget != null && budget.tryTake());
      return bytes;
    } finally {
      if (keep) {
        held = channel;
      } else if (held != null) {
        release();
      } else {
        channel.close();
      }
    }
  }

  private static ByteBuffer readLong(FileChannel channel) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(MOST_BYTES + 1);
    channel.read(bytes, 0);
    if (!bytes.hasRemaining()) {
      throw new BadContentException("longer than 64 KiB, which no attribute is");
    }
    return bytes;
  }

  private FileChannel open(@Nullable OpenDir folder) throws IOException {
    try {
      Path path = folder == null && dir.isKernfs() ? dir.entry(name) : null;
      FileChannel file = path != null ? Io.open(path) : folder != null ? folder.open(name) : null;
      if (file != null) {
        return file;
      }
    } catch (NoSuchFileException | AccessDeniedException e) {
      if (dir.isKernfs()) {
        throw e;
      }
    } catch (IOException | InvalidPathException e) {
      // Perhaps a link. The careful way follows it, or fails with the real cause.
    }
    return Io.open(regularFile());
  }

  /** A copied tree can hold a pipe, whose open would block, or a device node. */
  private Path regularFile() throws IOException {
    Node node = new Resolver(dir.sysfs()).resolve(dir, name);
    if (node == null) {
      throw new NoSuchFileException(name);
    } else if (node.file() == null || !node.attributes().isRegularFile()) {
      throw new BadContentException("not a regular file");
    }
    return node.file();
  }

  /** Closes the file if it is open. A later read opens it again. */
  public void release() {
    FileChannel channel = held;
    if (channel != null) {
      held = null;
      requireNonNull(budget).giveBack();
      try {
        channel.close();
      } catch (IOException e) {
        // Nothing was written, and the descriptor is gone either way.
      }
    }
  }

  /**
   * Reads from an offset up to a number of bytes or the end. Procfs gives a page at a time, and a
   * binary file must be read only where it is wanted.
   */
  public byte[] bytes(long offset, int most) throws IOException {
    return watched(() -> bytesNow(offset, most));
  }

  private byte[] bytesNow(long offset, int most) throws IOException {
    boolean interrupted = Thread.interrupted();
    try (FileChannel channel = open(null)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      ByteBuffer page = ByteBuffer.allocate(Math.min(most, PAGE));
      while (bytes.size() < most) {
        page.clear().limit(Math.min(most - bytes.size(), PAGE));
        if (channel.read(page, offset + bytes.size()) <= 0) {
          break;
        }
        bytes.write(page.array(), 0, page.position());
      }
      return bytes.toByteArray();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Reads the value as trimmed text. */
  public String text() throws IOException {
    return Text.decode(read(dir.sysfs().buffer()));
  }

  /** Returns the text; null if the file is absent, or with a problem if it cannot be read. */
  public @Nullable String textOrReport(@Nullable OpenDir folder) {
    try {
      return Text.decode(read(dir.sysfs().buffer(), folder));
    } catch (IOException e) {
      return reportUnlessAbsent(e);
    }
  }

  /**
   * As {@link #textOrReport}, for a value that all threads of one look share. Each meets a failure
   * itself, or it would not know what it lacks.
   */
  public @Nullable String sharedText() {
    try {
      Path file = dir.entry(name);
      if (file == null) {
        return null;
      }
      String[] cell = dir.sysfs().sharedText(file);
      // Waiting for another thread's read is waiting for the driver, so that is watched too.
      return DriverCall.isWatched() ? watched(() -> fill(cell)) : fill(cell);
    } catch (IOException e) {
      return reportUnlessAbsent(e);
    }
  }

  private String fill(String[] cell) throws IOException {
    synchronized (cell) {
      if (cell[0] == null) {
        cell[0] = Text.decode(readNow(dir.sysfs().buffer(), null));
      }
      return cell[0];
    }
  }

  private @Nullable String reportUnlessAbsent(IOException e) {
    if (!(e instanceof NoSuchFileException)) {
      report(e);
    }
    return null;
  }

  /**
   * Reads and parses the value; null if it is absent, or with a problem if it cannot be had.
   *
   * @param parser throws {@link IllegalArgumentException} with the cause
   */
  public <T> @Nullable T parse(Function<String, T> parser) {
    String text = textOrReport(null);
    return text == null ? null : parse(text, parser);
  }

  /** As {@link #parse(Function)}, for text that was read from this file already. */
  public <T> @Nullable T parse(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      report(
          Problem.Kind.MALFORMED, "malformed: " + Text.abbreviate(String.valueOf(e.getMessage())));
      return null;
    }
  }

  public void report(Problem.Kind kind, String message) {
    dir.report(name, kind, message);
  }

  /** Records that a read of this file failed. */
  public void report(IOException e) {
    if (!(e instanceof StuckException)) {
      report(Failures.kindOf(e), describe(e));
    }
  }

  /** Returns why a read failed, in words for a user. */
  public static String describe(IOException e) {
    return (e instanceof BadContentException ? "malformed: " : "read failed: ")
        + Failures.describe(e);
  }
}
