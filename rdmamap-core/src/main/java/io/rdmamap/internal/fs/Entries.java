package io.rdmamap.internal.fs;

import io.rdmamap.device.NaturalOrder;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one look at a root has learnt of a folder's entries, so that it asks the kernel once. */
final class Entries {
  private final Map<String, Optional<Dir>> folders = new HashMap<>();
  private @Nullable List<String> listing;
  private @Nullable Map<String, String> texts;

  @Nullable Dir folder(String name) {
    return folders.getOrDefault(name, Optional.empty()).orElse(null);
  }

  void setFolder(String name, @Nullable Dir folder) {
    folders.put(name, Optional.ofNullable(folder));
  }

  /** A miss costs an exception as well as a system call, so one that is known is not repeated. */
  boolean isKnownAbsent(String name) {
    return listing != null
        ? Collections.binarySearch(listing, name, NaturalOrder.INSTANCE) < 0
        : folders.containsKey(name) && folder(name) == null;
  }

  Map<String, String> texts() {
    if (texts == null) {
      texts = new HashMap<>();
    }
    return texts;
  }

  @Nullable List<String> listing() {
    return listing;
  }

  void setListing(List<String> inNaturalOrder) {
    listing = inNaturalOrder;
  }
}
