package io.rdmamap.internal.fs;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Starts looks at a root. A host has one among its sources while several readers answer one call.
 */
public interface Looks {
  /** Looks that each read everything afresh. */
  Looks APART = Sysfs::at;

  /** Returns looks that read what never changes, such as a PCI function's class, once for all. */
  static Looks together() {
    Map<Path, String[]> texts = new ConcurrentHashMap<>();
    return root -> Sysfs.at(root, texts);
  }

  /** As {@link Sysfs#at(Path)}. Any thread may call this. */
  Sysfs at(Path root);
}
