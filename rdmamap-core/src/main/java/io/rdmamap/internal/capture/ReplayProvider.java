package io.rdmamap.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.rdmamap.internal.capture.Entry.Kind;
import io.rdmamap.internal.memory.MemoryAttributes;
import io.rdmamap.internal.memory.MemoryAttributes.FileType;
import io.rdmamap.internal.memory.MemoryChannel;
import io.rdmamap.internal.memory.MemoryProvider;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.NotLinkException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.ReadOnlyFileSystemException;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/** Answers as the captured host did, failures included. Immutable, and never closed. */
final class ReplayProvider extends MemoryProvider {
  private static final int MOST_LINKS = 40;
  private static final Splitter NAMES = Splitter.on('/').omitEmptyStrings();

  private final CapturedFile root;

  ReplayProvider(CapturedFile root) {
    this.root = root;
  }

  private CapturedFile find(Path path, boolean followsLast) throws IOException {
    Deque<String> ahead = new ArrayDeque<>(NAMES.splitToList(path.toString()));
    Deque<CapturedFile> above = new ArrayDeque<>();
    CapturedFile at = root;
    int links = 0;
    while (!ahead.isEmpty()) {
      String name = ahead.pop();
      CapturedFile next = at.children().get(name);
      if (name.equals(".")) {
        continue;
      }
      if (at.kind() == Kind.DENIED_DIRECTORY) {
        throw new AccessDeniedException(path.toString());
      } else if (name.equals("..")) {
        at = above.isEmpty() ? root : above.pop();
      } else if (next == null) {
        throw new NoSuchFileException(path.toString());
      } else if (next.kind() != Kind.LINK || (ahead.isEmpty() && !followsLast)) {
        above.push(at);
        at = next;
      } else if (++links > MOST_LINKS) {
        throw new FileSystemException(path.toString(), null, "Too many levels of symbolic links");
      } else {
        Lists.reverse(NAMES.splitToList(next.text())).forEach(ahead::push);
        if (next.text().startsWith("/")) {
          above.clear();
          at = root;
        }
      }
    }
    return at;
  }

  private CapturedFile open(Path path, boolean followsLast) throws IOException {
    CapturedFile file = find(path, followsLast);
    return switch (file.kind()) {
      case DENIED, DENIED_DIRECTORY -> throw new AccessDeniedException(path.toString());
      case UNOPENABLE, UNLISTABLE ->
          throw new FileSystemException(path.toString(), null, file.text());
      default -> file;
    };
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    if (isWriting(options)) {
      throw new ReadOnlyFileSystemException();
    }
    CapturedFile file = open(path, !options.contains(LinkOption.NOFOLLOW_LINKS));
    if (file.isDirectory() || file.kind() == Kind.LINK) {
      throw new FileSystemException(path.toString(), null, "not a regular file");
    }
    byte[] content = (file.kind() == Kind.FILE ? file.text() : "").getBytes(UTF_8);
    return new MemoryChannel(content.length) {
      @Override
      protected byte[] fetch() throws IOException {
        if (file.kind() == Kind.UNREADABLE) {
          throw new IOException(file.text());
        }
        return content;
      }
    };
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path path, DirectoryStream.Filter<? super Path> filter) throws IOException {
    CapturedFile folder = open(path, true);
    if (!folder.isDirectory()) {
      throw new NotDirectoryException(path.toString());
    }
    return listing(path, folder.children().keySet(), filter, () -> {});
  }

  @Override
  public Path readSymbolicLink(Path path) throws IOException {
    CapturedFile link = find(path, false);
    if (link.kind() != Kind.LINK) {
      throw new NotLinkException(path.toString());
    }
    return path.getFileSystem().getPath(link.text());
  }

  /** Even a folder claims a page: one of size 0 would pass for real sysfs. */
  @Override
  protected MemoryAttributes stat(Path path, LinkOption... options) throws IOException {
    CapturedFile file = find(path, options.length == 0);
    FileType type =
        file.isDirectory()
            ? FileType.FOLDER
            : file.kind() == Kind.LINK ? FileType.LINK : FileType.FILE;
    return new MemoryAttributes(file, type, MemoryAttributes.PAGE, FileTime.fromMillis(0));
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    if (modes.length == 0) {
      find(path, true);
    } else {
      open(path, true);
    }
  }
}
