package io.rdmamap.counter;

import io.rdmamap.device.RdmaDevice;

/**
 * Somewhere other than sysfs to get a port's hardware counters from, such as netlink in a
 * container. Give one to a host's builder.
 *
 * <p>Sysfs wins wherever it could read a counter; the source supplies the rest. When a counter
 * changes from one to the other, its delta starts again. Whoever made the source closes it: a host
 * and its samplers never do. An implementation must be safe for use by several threads.
 */
public interface CounterSource extends AutoCloseable {
  /** Returns a short name such as {@code netlink}, which each of its counters will carry. */
  String name();

  /**
   * Reads all of a port's hardware counters at once.
   *
   * @param device as {@link DeviceCounters#identity()}; answer only if you see the same node GUID
   * @return a set of the group {@link CounterGroup#HARDWARE}, or {@link CounterSet#unavailable}
   *     with the cause. An exception is reported as a problem, and costs only these counters.
   */
  CounterSet hwCounters(RdmaDevice device, int port);

  /**
   * Returns whether to ask this source only about ports that have no counter folder in sysfs. By
   * default it is asked about every port, as it may have counters that sysfs lacks.
   */
  default boolean isFallback() {
    return false;
  }

  /** Releases what the source holds. By default there is nothing. */
  @Override
  default void close() {}
}
