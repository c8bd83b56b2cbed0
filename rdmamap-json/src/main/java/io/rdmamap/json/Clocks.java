package io.rdmamap.json;

import com.google.common.base.Suppliers;
import io.rdmamap.internal.live.BootId;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the clock that a snapshot's times are on. Linux's monotonic clock is shared by a host's
 * processes and starts again with each boot, so the boot's ID names it.
 */
final class Clocks {
  /** How snapshots name the clock of the running kernel. */
  static final String LOCAL = "";

  private static final Supplier<String> BOOT = Suppliers.memoize(Clocks::bootId);

  /** How far this process's time namespace has set the clock ahead of the host's. */
  private static final Supplier<Long> OFFSET = Suppliers.memoize(Clocks::namespaceOffset);

  private Clocks() {}

  /** Returns a time as it is written: on the host's own clock, which every namespace can share. */
  static BigInteger written(Object clock, long nanos) {
    return BigInteger.valueOf(nanos - (LOCAL.equals(clock) ? OFFSET.get() : 0));
  }

  /** The reverse of {@link #written}. */
  static long nanos(Object clock, Field written) {
    return written.signed() + (LOCAL.equals(clock) ? OFFSET.get() : 0);
  }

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

  /** With no ID, only this process is known to share the clock. */
  private static String bootId() {
    return BootId.of(Path.of("/")).orElseGet(() -> UUID.randomUUID().toString());
  }

  private static long namespaceOffset() {
    try {
      Matcher offset =
          Pattern.compile("monotonic +(-?\\d+) +(\\d+)")
              .matcher(Files.readString(Path.of("/proc/self/timens_offsets")));
      return offset.find()
          ? TimeUnit.SECONDS.toNanos(Long.parseLong(offset.group(1)))
              + Long.parseLong(offset.group(2))
          : 0;
    } catch (IOException e) {
      return 0; // The kernel has no time namespaces.
    }
  }
}
