package io.rdmamap.internal.fs;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one look at a root has learnt of a folder's entries, so that it asks the kernel once. */
final class Entries {
  /** Where each name led: to a folder, perhaps through links, or nowhere. */
  final Map<String, @Nullable Dir> folders = new HashMap<>();

  @Nullable Set<String> names;
  @Nullable List<String> inNaturalOrder;

  /** A miss costs an exception as well as a system call, so one that is known is not repeated. */
  boolean isKnownAbsent(String name) {
    return names != null
        ? !names.contains(name)
        : folders.containsKey(name) && folders.get(name) == null;
  }
}
