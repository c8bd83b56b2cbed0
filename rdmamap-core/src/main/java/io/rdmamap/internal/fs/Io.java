package io.rdmamap.internal.fs;

import static java.util.Objects.requireNonNull;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** The calls into the file system. None follows a link: {@link Dir} does that, inside the root. */
final class Io {
  static final Set<OpenOption> READ = Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);

  /**
   * A JVM has {@code java.io} ready when it starts. Channels are cheaper for each file, but loading
   * and compiling them takes longer than reading this many.
   */
  private static final int FIRST_READS = 1000;

  /** Threads may lose each other's counts, which only puts the change to channels off. */
  private static int streamed;

  private Io() {}

  /** Returns whether {@link #readStart} is the cheaper way to read a file at or under a path. */
  static boolean prefersStreams(Path path) {
    return streamed < FIRST_READS && path.getFileSystem() == FileSystems.getDefault();
  }

  /**
   * Reads once from a file that is known to be no pipe or device node.
   *
   * @return false if it cannot be opened, of which only a channel tells the cause
   */
  @SuppressWarnings("ByteBufferBackingArray") // Every buffer here is from allocate().
  static boolean readStart(Path file, ByteBuffer into) throws IOException {
    streamed++;
    try (FileInputStream in = new FileInputStream(file.toString())) {
      into.clear().position(Math.max(0, in.read(into.array())));
      return true;
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  static BasicFileAttributes stat(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
  }

  /** The root is the caller's own choice, and {@code /proc/PID/root} is a link. */
  static BasicFileAttributes statRoot(Path root) throws IOException {
    return Files.readAttributes(root, BasicFileAttributes.class);
  }

  static boolean isOnSysfs(Path path) {
    try {
      return Files.getFileStore(path).type().equals("sysfs");
    } catch (IOException | UnsupportedOperationException absent) {
      return false;
    }
  }

  static Path readLink(Path link) throws IOException {
    Path target = Files.readSymbolicLink(link);
    // The JDK leaves a link's spare slashes in its names, and a shell's completion adds one.
    String text = target.toString();
    try {
      return text.endsWith("/") || text.contains("//")
          ? link.getFileSystem().getPath(text)
          : target;
    } catch (InvalidPathException e) {
      return target;
    }
  }

  static List<String> list(Path directory) throws IOException {
    // This takes half the system calls, but is silent about a failure and about a bad name.
    String[] quick =
        directory.getFileSystem() == FileSystems.getDefault() ? directory.toFile().list() : null;
    if (quick != null && quick.length > 0 && String.join("", quick).indexOf('?') < 0) {
      return Arrays.asList(quick);
    }
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = entries(directory)) {
      for (Path entry : entries) {
        names.add(entry.getFileName().toString());
      }
    } catch (DirectoryIteratorException e) {
      throw requireNonNull(e.getCause());
    }
    return names;
  }

  static List<String> ownLimits() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/limits"));
  }

  static FileChannel open(Path file) throws IOException {
    try {
      return FileChannel.open(file, READ);
    } catch (FileSystemException e) {
      throw Descriptors.noted(e);
    }
  }

  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  static DirectoryStream<Path> entries(Path directory) throws IOException {
    try {
      return Files.newDirectoryStream(directory);
    } catch (FileSystemException e) {
      throw Descriptors.noted(e);
    }
  }
}
