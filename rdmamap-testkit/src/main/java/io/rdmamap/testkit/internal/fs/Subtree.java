package io.rdmamap.testkit.internal.fs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
   * Writes the children into an existing folder. A plain file cannot fail to read, so one that
   * would is left empty.
   */
  public void exportChildren(Path folder) throws IOException {
    for (Subtree child : children) {
      if (!Failure.HIDDEN.equals(child.fault) && !Failure.UNREACHABLE.equals(child.fault)) {
        child.export(folder.resolve(child.name));
      }
    }
  }

  private void export(Path target) throws IOException {
    if (link != null) {
      Files.createSymbolicLink(target, target.getFileSystem().getPath(link));
    } else if (content != null) {
      boolean readable = fault == null && Content.error(content) == null;
      Files.write(Files.createFile(target), readable ? content : new byte[0]);
    } else {
      exportChildren(Files.createDirectory(target));
    }
  }
}
