package io.rdmamap.internal.counter;

import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.FileBudget;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The files and folders that one device's readers depend on. */
final class OpenFiles {
  private record ListedFolder(Dir dir, List<String> names) {}

  private final FileBudget budget;
  private final List<Attribute> files = new ArrayList<>();
  private final List<ListedFolder> listings = new ArrayList<>();
  private final List<Dir> copiedFolders = new ArrayList<>();

  OpenFiles(FileBudget budget) {
    this.budget = budget;
  }

  Attribute add(Dir dir, String name) {
    Attribute file = dir.attribute(name).keepOpen(budget);
    files.add(file);
    if (!dir.isKernfs() && !copiedFolders.contains(dir)) {
      copiedFolders.add(dir);
    }
    return file;
  }

  /** Lists a folder, and remembers the answer. One that cannot be listed is reported. */
  List<String> list(Dir dir) {
    return remember(dir, dir.list());
  }

  List<String> listGroup(Dir dir) throws IOException {
    return remember(dir, dir.listOrThrow());
  }

  private List<String> remember(Dir dir, List<String> names) {
    listings.add(new ListedFolder(dir, names));

    return names;
  }

  boolean allHeld() {
    for (int i = 0; i < files.size(); i++) {
      if (!files.get(i).isHeld()) {
        return false;
      }
    }
    return true;
  }

  /** A disk goes on serving a file that was replaced, where sysfs fails the read. */
  boolean anyReplaced() {
    for (int i = 0; i < copiedFolders.size(); i++) {
      if (!copiedFolders.get(i).isUnchanged()) {
        return true;
      }
    }
    return false;
  }

  boolean anyListingChanged() {
    try {
      for (ListedFolder listing : listings) {
        if (!listing.dir.isUnchanged() || !listing.dir.listOrThrow().equals(listing.names)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      return true;
    }
  }

  void release() {
    files.forEach(Attribute::release);
  }
}
