package io.rdmamap.internal.fs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls into the file system. None follows a link: {@link Dir} does that, inside the root. */
final class Io {
  private static final Set<OpenOption> READ =
      Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);

  private Io() {}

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
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        names.add(entry.getFileName().toString());
      }
    } catch (DirectoryIteratorException e) {
      throw requireNonNull(e.getCause());
    }
    return names;
  }

  static FileChannel open(Path file) throws IOException {
    return FileChannel.open(file, READ);
  }

  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  static @Nullable SecureDirectoryStream<Path> openDirectory(Path directory) throws IOException {
    DirectoryStream<Path> stream = Files.newDirectoryStream(directory);
    if (stream instanceof SecureDirectoryStream<Path> secure) {
      return secure;
    }
    stream.close();
    return null;
  }

  static FileChannel open(SecureDirectoryStream<Path> directory, Path name) throws IOException {
    SeekableByteChannel channel = directory.newByteChannel(name, READ);
    if (channel instanceof FileChannel file) {
      return file;
    }
    channel.close();
    throw new IOException("not a file channel");
  }
}
