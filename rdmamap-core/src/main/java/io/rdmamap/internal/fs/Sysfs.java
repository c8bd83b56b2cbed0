package io.rdmamap.internal.fs;

import static java.util.Objects.requireNonNull;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.failure.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One look at a root. It remembers the folders that it has resolved and the problems that it has
 * met, so make a new one for each question. It holds nothing open, and is not thread-safe.
 */
public final class Sysfs {
  /** What a capture makes the link of a device that did not answer lead to. */
  public static final String TIMED_OUT_LINK = "(left out of the capture: timed out)";

  private final Path root;
  private final Set<Problem> problems = new LinkedHashSet<>();
  private final Map<Path, String[]> texts;
  private final Dir top;
  private final @Nullable Dir sys;
  private final ByteBuffer buffer = ByteBuffer.allocate(Attribute.SHORT_READ);

  /**
   * Finds sysfs at or under a root.
   *
   * @throws RdmaException if the root does not exist or holds no sysfs
   */
  public static Sysfs at(Path root) {
    return at(root, new ConcurrentHashMap<>());
  }

  static Sysfs at(Path root, Map<Path, String[]> texts) {
    try {
      return new Sysfs(root, texts);
    } catch (NoSuchFileException e) {
      throw new RdmaException("the root " + root + " does not exist", e);
    } catch (IOException e) {
      throw new RdmaException(
          Failures.kindOf(e), "cannot read the root " + root + ": " + Failures.describe(e), e);
    }
  }

  private Sysfs(Path root, Map<Path, String[]> texts) throws IOException {
    this.texts = texts;
    this.root = root;
    BasicFileAttributes attributes = Io.statRoot(root);
    if (!attributes.isDirectory()) {
      throw new NotDirectoryException(root.toString());
    }
    Dir folder = Dir.top(this, root, attributes);
    Dir under = folder.resolveDir("sys");
    if (under != null && looksLikeSysfs(under)) {
      top = folder;
      sys = under;
    } else if (looksLikeSysfs(folder)) {
      top = Dir.aboveMount(this, root, attributes, "sys");
      sys = top.resolveDir("sys");
    } else if (root.equals(Path.of("/"))) {
      // Another operating system: it has no RDMA devices that we know of, and that is no error.
      top = folder;
      sys = null;
    } else if (holdsDevices(folder)) {
      top = Dir.aboveMount(this, root, attributes, "sys", "class", "infiniband");
      sys = top.resolveDir("sys");
    } else if (holdsDevices(folder.probe("infiniband"))) {
      top = Dir.aboveMount(this, root, attributes, "sys", "class");
      sys = top.resolveDir("sys");
    } else {
      throw new RdmaException(
          "the root "
              + root
              + " holds no sysfs: it has neither sys/class nor class."
              + " Name the folder that holds sys, a sysfs mount, or a copy of class/infiniband");
    }
  }

  /** Returns whether a root's sysfs is a mounted one, not a copy. */
  public static boolean isMountedAt(Path root) {
    return Io.isOnSysfs(root.resolve("sys/class")) || Io.isOnSysfs(root.resolve("class"));
  }

  private static boolean looksLikeSysfs(Dir dir) throws IOException {
    return dir.resolveDir("class") != null || dir.resolveDir("devices") != null;
  }

  /**
   * Returns whether a folder is a copy of {@code class/infiniband}, even one whose links dangle.
   */
  private static boolean holdsDevices(@Nullable Dir folder) throws IOException {
    if (folder == null) {
      return false;
    }
    for (String name : folder.listOrThrow()) {
      Dir device = folder.probe(name);
      String target = folder.linkTarget(name);
      if (device != null
          ? device.probe("ports") != null
          : target != null && target.contains("/infiniband/")) {
        return true;
      }
    }
    return false;
  }

  /** Returns a part of this look for another thread. Any thread may call this. */
  public Sysfs anew() {
    return at(root, texts);
  }

  /** Returns the folder that stands for {@code /}. */
  public Dir top() {
    return top;
  }

  /** Returns a folder by its path under {@code /sys}, or null as {@link Dir#dir} does. */
  public @Nullable Dir dir(String path) {
    return sys == null ? null : sys.dir(path);
  }

  /** Returns {@code class/infiniband}, or null on a host with no RDMA. */
  public @Nullable Dir deviceClass() {
    try {
      Dir classes = sys == null ? null : sys.resolveDir("class");
      return classes == null ? null : classes.resolveDir("infiniband");
    } catch (IOException e) {
      throw cannotListDevices(e);
    }
  }

  /**
   * Lists the RDMA class afresh, in natural order.
   *
   * @throws RdmaException if it cannot be read, which must not look like a host with no devices
   */
  public List<String> deviceNames() {
    Dir devices = deviceClass();
    try {
      return devices == null ? List.of() : devices.listOrThrow();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw cannotListDevices(e);
    }
  }

  private RdmaException cannotListDevices(IOException e) {
    return new RdmaException(
        Failures.kindOf(e),
        "cannot list /sys/class/infiniband of the root " + root + ": " + Failures.describe(e),
        e);
  }

  /** Returns the problems met so far, each once, for the caller to read, add to or clear. */
  public Set<Problem> problems() {
    return problems;
  }

  /** Returns whether the process can still open a file, which is how running out of them shows. */
  public boolean canOpenFiles() {
    try {
      Io.list(root);
      return true;
    } catch (AccessDeniedException | NoSuchFileException e) {
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns the cell for a file's text, which is empty until some thread has read it. */
  String[] sharedText(Path file) {
    texts.putIfAbsent(file, new String[1]);
    return requireNonNull(texts.get(file));
  }

  public Path root() {
    return root;
  }

  ByteBuffer buffer() {
    return buffer;
  }
}
