package io.rdmamap.internal.fs;

import io.rdmamap.internal.failure.BadContentException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * Follows links one name at a time, as the kernel would if the root were {@code /}. The platform
 * cannot be left to do it: an absolute link, or {@code toRealPath}, leads to the reader's own host.
 */
final class Resolver {
  private static final int MOST_LINKS = 40;

  /** Stands for a device that did not answer while its host was captured. */
  static final class SilentDeviceException extends IOException {
    private static final long serialVersionUID = 1L;

    SilentDeviceException() {
      super("left out of the capture: timed out");
    }
  }

  private final Sysfs sysfs;
  private int links;

  Resolver(Sysfs sysfs) {
    this.sysfs = sysfs;
  }

  /** Returns what a name leads to, or null if the folder has no such entry. */
  @Nullable Node resolve(Dir from, String name) throws IOException {
    Dir known = from.knownChild(name);
    if (known != null) {
      return known.node();
    }
    Path path = from.isKnownAbsent(name) ? null : from.entry(name);
    if (path == null) {
      return null;
    }
    BasicFileAttributes attributes;
    try {
      attributes = Io.stat(path);
    } catch (NoSuchFileException e) {
      if (name.indexOf('\ufffd') >= 0) {
        // The JDK put that character in the listing, and cannot give the real bytes back.
        throw new BadContentException("the name is not UTF-8, so Java cannot open it; rename it");
      }
      return null;
    }
    if (attributes.isSymbolicLink()) {
      return follow(from, Io.readLink(path));
    }
    return attributes.isDirectory()
        ? from.addChild(name, path, attributes).node()
        : new Node(from, path, attributes);
  }

  private Node follow(Dir from, Path target) throws IOException {
    if (++links > MOST_LINKS) {
      throw new IOException("too many levels of links");
    }
    Dir start = from;
    if (target.isAbsolute()) {
      start = from.top();
      Path root = sysfs.root().toAbsolutePath().normalize();
      // Some ways of copying a tree point its links at the copy's own place on the disk.
      if (root.getNameCount() > 0 && target.startsWith(root)) {
        Node node = walk(start.mount(), root.relativize(target));
        if (node != null) {
          return node;
        }
      }
    }
    Node node = walk(start, target);
    if (node == null) {
      throw target.toString().equals(Sysfs.TIMED_OUT_LINK)
          ? new SilentDeviceException()
          : new IOException("dangling link to " + target);
    }
    return node;
  }

  private @Nullable Node walk(Dir from, Path path) throws IOException {
    Node node = from.node();
    String text = path.toString().replace(path.getFileSystem().getSeparator(), "/");
    for (String name : text.split("/", 0)) {
      if (node == null || node.file() != null) {
        return null;
      } else if (name.equals("..")) {
        node = node.dir().parent().node();
      } else if (!name.isEmpty() && !name.equals(".")) {
        node = resolve(node.dir(), name);
      }
    }
    return node;
  }
}
