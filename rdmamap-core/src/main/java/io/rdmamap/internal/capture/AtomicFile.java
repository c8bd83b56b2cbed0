package io.rdmamap.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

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
import java.nio.file.attribute.PosixFileAttributes;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file whole or not at all. A file that is replaced keeps its readers. */
public final class AtomicFile {
  /** The temporary files that exist now. It guards {@link #exiting} too. */
  private static final Set<Path> PARTIALS = new HashSet<>();

  private static boolean exiting;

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
    // Programs that watch a folder pass over a name with a leading dot and this ending.
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path partial = target.resolveSibling(".rdmamap-" + unique + ".tmp");
    // A channel closes itself if it is used while the flag is set.
    boolean interrupted = Thread.interrupted();
    try {
      try (FileChannel out = create(partial, target)) {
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
      synchronized (PARTIALS) {
        PARTIALS.remove(partial);
        Files.deleteIfExists(partial);
      }
    }
  }

  /** For a shutdown hook: removes the files of writes in progress, and refuses further writes. */
  public static void abandonAll() {
    synchronized (PARTIALS) {
      exiting = true;
      for (Path partial : PARTIALS) {
        try {
          Files.deleteIfExists(partial);
        } catch (IOException e) {
          // Nobody is left to tell, and the others may still go.
        }
      }
    }
  }

  private static FileChannel create(Path partial, Path target) throws IOException {
    synchronized (PARTIALS) {
      if (exiting) {
        throw new FileSystemException(target.toString(), null, "the program is exiting");
      }
      PARTIALS.add(partial);
      return Files.exists(target)
              && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null
          ? createLike(target, partial)
          : FileChannel.open(partial, CREATE_NEW, WRITE);
    }
  }

  /** Only a copy carries the access control list and the security label along with the owner. */
  private static FileChannel createLike(Path target, Path partial) throws IOException {
    PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
    Files.copy(target, partial, StandardCopyOption.COPY_ATTRIBUTES);
    PosixFileAttributeView copy =
        Files.getFileAttributeView(partial, PosixFileAttributeView.class, NOFOLLOW_LINKS);
    try {
      copy.setGroup(old.group()); // The copy sets no group if it may not set the owner.
    } catch (FileSystemException e) {
      if (old.permissions().contains(GROUP_READ) && !old.permissions().contains(OTHERS_READ)) {
        throw new FileSystemException(
            target.toString(),
            null,
            "its group " + old.group().getName() + " would lose it, as this user is no member");
      }
    }
    copy.setPermissions(Set.of(OWNER_READ, OWNER_WRITE));
    FileChannel out = FileChannel.open(partial, WRITE, TRUNCATE_EXISTING, NOFOLLOW_LINKS);
    try {
      copy.setPermissions(old.permissions());
      return out;
    } catch (IOException e) {
      out.close();
      throw e;
    }
  }
}
