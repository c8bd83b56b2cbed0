package io.rdmamap.json.internal;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Names the clock that a snapshot's times are on. Linux's monotonic clock is shared by a host's
 * processes and starts again with each boot, so the boot's ID names it.
 */
final class Clocks {
  /** How snapshots name the clock of the running kernel. */
  private static final String LOCAL = "";

  private static final Supplier<String> BOOT = Suppliers.memoize(Clocks::bootId);

  private Clocks() {}

  /** Returns the name to write; none for a snapshot that was read without its time. */
  static Optional<String> name(Object clock) {
    return clock instanceof String name
        ? Optional.of(name.equals(LOCAL) ? BOOT.get() : name)
        : Optional.empty();
  }

  /** Returns a snapshot's clock, which equals no other if it has no name. */
  static Object read(Field name) {
    if (!name.isPresent()) {
      return new Object();
    }
    return name.text().equals(BOOT.get()) ? LOCAL : name.text();
  }

  private static String bootId() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
    } catch (IOException e) {
      return "unknown";
    }
  }
}
