package io.rdmamap.ethtool;

import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * Where a netdev's statistics come from. Give one to {@code RdmaHost.builder().source(
 * EthtoolSource.class, source)}; a host with none uses {@link #system()}.
 *
 * <p>Implementations must be safe for concurrent use. Those here are, and hold nothing open.
 */
@FunctionalInterface
public interface EthtoolSource {
  /**
   * Reads all the statistics of one netdev. A live read takes the kernel's global network
   * configuration lock and may ask firmware, so poll in seconds, not milliseconds.
   *
   * @throws EthtoolException if they cannot be had
   */
  Statistics statistics(String netdev);

  /** The best live source: {@link #ioctl()} on JDK 22 or with JNA, else {@link #program()}. */
  static EthtoolSource system() {
    try {
      return ioctl();
    } catch (EthtoolException e) {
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
   * @throws EthtoolException if neither the JDK's foreign functions nor JNA can be used
   */
  static EthtoolSource ioctl() {
    return IoctlSource.create();
  }

  /**
   * Runs {@code ethtool -S}, found on the {@code PATH} or in the sbin folders at each read, with a
   * limit of 5 seconds. It uses no shell, kills a late program with its children, and refuses the
   * name {@code *} and names that start with a dash.
   *
   * <p>When the set of statistics changes during a read, the program may print zeros or nothing, or
   * crash. Those answers are believed only when four runs in a row agree. Names that were paired
   * with another moment's values go unnoticed, so prefer {@link #ioctl()} where settings change
   * often.
   */
  static EthtoolSource program() {
    return program(Duration.ofSeconds(5));
  }

  /** As {@link #program()}, with another time limit for each read. */
  static EthtoolSource program(Duration timeLimit) {
    return new ProgramSource(() -> ProgramSource.find(System.getenv("PATH")), timeLimit);
  }

  /** Runs this {@code ethtool}, with a time limit for each read. */
  static EthtoolSource program(Path executable, Duration timeLimit) {
    Path absolute = executable.toAbsolutePath();
    return new ProgramSource(() -> absolute, timeLimit);
  }

  /** Answers from saved statistics, by netdev name. See {@link Statistics#read(Path)}. */
  static EthtoolSource saved(Map<String, Statistics> byNetdev) {
    var copy = ImmutableMap.copyOf(byNetdev);
    return netdev -> {
      Statistics statistics = copy.get(netdev);
      if (statistics == null) {
        throw EthtoolException.noSuchInterface(netdev, "in the saved statistics");
      }
      return statistics;
    };
  }
}
