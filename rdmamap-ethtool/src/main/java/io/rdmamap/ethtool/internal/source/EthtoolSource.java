package io.rdmamap.ethtool.internal.source;

import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.linux.Program;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Where a netdev's statistics come from. A host with none uses {@link #system()}. Thread-safe. */
@FunctionalInterface
public interface EthtoolSource {
  /**
   * Reads the names and unsigned values of one netdev, of which its driver may have none. A live
   * read takes the kernel's global network configuration lock and may ask firmware, so poll in
   * seconds, not milliseconds.
   *
   * @throws RdmaException if they cannot be had
   */
  List<Map.Entry<String, Long>> statistics(String netdev);

  /** The best live source: {@link #ioctl()} on JDK 22 or with JNA, else {@link #program()}. */
  static EthtoolSource system() {
    try {
      return ioctl();
    } catch (RdmaException e) {
      return program();
    }
  }

  /**
   * Asks the kernel directly, with no privilege and no program. It has no time limit: it waits as
   * long as the kernel does.
   *
   * <p>The set of statistics changes with the channel count and the pause settings, even during a
   * read. An older kernel then writes past the caller's buffer, and a newer one returns nothing. So
   * this reads into memory that ends at an inaccessible page, reads the names before and after the
   * values, and starts again on any disagreement, up to 32 times. Remembering the names would be
   * faster, and could give a value the wrong one.
   *
   * @throws RdmaException if neither the JDK's foreign functions nor JNA can be used
   */
  static EthtoolSource ioctl() {
    return IoctlSource.create();
  }

  /**
   * Runs {@code ethtool -S}, found on the {@code PATH} or in the sbin folders, with a limit of 5
   * seconds. It uses no shell, kills a late program with its children, and refuses the name {@code
   * *} and names that start with a dash.
   *
   * <p>When the set of statistics changes during a read, the program may print zeros or nothing, or
   * crash. Those answers are believed only when four runs in a row agree. Names that were paired
   * with another moment's values go unnoticed, so prefer {@link #ioctl()} where settings change
   * often.
   */
  static EthtoolSource program() {
    return new ProgramSource(Program.searchPath(), Duration.ofSeconds(5));
  }
}
