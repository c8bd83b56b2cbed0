package io.rdmamap.testkit.internal.fs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of an entry and all beneath it, which can be put back as new files, or on a disk. */
public final class Subtree {
  private final String name;
  private final @Nullable String link;
  private final byte @Nullable [] content;
  private final @Nullable Failure fault;
  private final List<Subtree> children = new ArrayList<>();

  public Subtree(Node node) {
    name = node.name();
    link = node.isLink() ? node.linkTarget() : null;
    content = link == null && !node.isDirectory() ? node.content() : null;
    fault = node.fault();
    node.realChildren().forEach(child -> children.add(new Subtree(child)));
  }

  /** Makes the entries again, with their faults. Their file keys are new. */
  public void restore(Node node) {
    if (link != null) {
      node.linkTo(link);
    } else if (content != null) {
      node.write(content);
    } else {
      node.create();
    }
    children.forEach(child -> child.restore(node.at(child.name)));
    if (fault != null) {
      node.setFault(fault);
    }
  }

  /**
   * Writes the children into a folder that is empty, or has those of an earlier copy. A plain file
   * cannot fail to read, so one that would is left empty.
   */
  public void exportChildren(Path folder, @Nullable Subtree earlier) throws IOException {
    Map<String, Subtree> stale = earlier == null ? new HashMap<>() : earlier.visibleChildren();
    for (Subtree child : visibleChildren().values()) {
      child.export(folder.resolve(child.name), stale.remove(child.name));
    }
    for (Subtree gone : stale.values()) {
      gone.erase(folder.resolve(gone.name));
    }
  }

  private Map<String, Subtree> visibleChildren() {
    Map<String, Subtree> visible = new LinkedHashMap<>();
    children.stream()
        .filter(c -> !Failure.HIDDEN.equals(c.fault) && !Failure.UNREACHABLE.equals(c.fault))
        .forEach(child -> visible.put(child.name, child));
    return visible;
  }

  private void export(Path target, @Nullable Subtree earlier) throws IOException {
    if (earlier != null
        && (!Objects.equals(link, earlier.link)
            || (content == null) != (earlier.content == null))) {
      earlier.erase(target);
      earlier = null;
    }
    if (link == null && content == null) {
      exportChildren(earlier == null ? Files.createDirectory(target) : target, earlier);
    } else if (earlier != null) {
      overwrite(target, earlier.readable(), readable());
    } else if (link != null) {
      Files.createSymbolicLink(target, target.getFileSystem().getPath(link));
    } else {
      Files.write(Files.createFile(target), readable());
    }
  }

  private byte[] readable() {
    return content != null && fault == null && Failure.messageIn(content) == null
        ? content
        : new byte[0];
  }

  /** In place, for a sampler that holds the file open, and so that no reader finds it empty. */
  private static void overwrite(Path file, byte[] old, byte[] now) throws IOException {
    if (!Arrays.equals(old, now)) {
      byte[] padded = Arrays.copyOf(now, Math.max(old.length, now.length));
      Arrays.fill(padded, now.length, padded.length, (byte) '\n');
      try (SeekableByteChannel channel = Files.newByteChannel(file, StandardOpenOption.WRITE)) {
        channel.write(ByteBuffer.wrap(padded));
        channel.truncate(now.length);
      }
    }
  }

  private void erase(Path target) throws IOException {
    for (Subtree child : visibleChildren().values()) {
      child.erase(target.resolve(child.name));
    }
    Files.deleteIfExists(target);
  }
}
