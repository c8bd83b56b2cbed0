package io.rdmamap.testkit.internal.fs;

import static com.google.common.base.Preconditions.checkState;

import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** An open directory, which counts as a handle until it is closed. */
final class EntryStream implements DirectoryStream<Path>, Tree.Handle {
  private final Tree tree;
  private final String path;
  private final List<Path> entries;
  private boolean used;

  EntryStream(Tree tree, String path, List<Path> entries) {
    this.tree = tree;
    this.path = path;
    this.entries = entries;
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public Iterator<Path> iterator() {
    checkState(!used, "the directory stream is closed or already has an iterator");
    used = true;
    return entries.iterator();
  }

  @Override
  public void close() {
    used = true;
    tree.closed(this);
  }
}
