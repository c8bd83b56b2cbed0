package io.rdmamap.testkit.internal.fs;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A host's files in a real folder. */
public final class DiskCopy {
  private final Path folder;
  private @Nullable Subtree written;

  public DiskCopy(Path folder) {
    this.folder = folder;
  }

  /** Writes what differs from the time before. The first time, the folder must be empty or new. */
  public void update(Node root) {
    try {
      if (written == null) {
        try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
          checkArgument(entries.findAny().isEmpty(), "%s is not empty", folder);
        }
      }
      Subtree now = new Subtree(root);
      now.exportChildren(folder, written);
      written = now;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot export to " + folder + ": " + e, e);
    }
  }
}
