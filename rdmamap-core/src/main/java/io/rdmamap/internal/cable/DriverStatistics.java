package io.rdmamap.internal.cable;

import java.util.List;
import java.util.Map;

/** The service by which the ethtool module gives the netlink module what {@code ethtool -S} has. */
public interface DriverStatistics {
  /**
   * Returns the statistics of a netdev of this process's network namespace.
   *
   * @throws io.rdmamap.device.RdmaException if they cannot be had
   */
  List<Map.Entry<String, Long>> of(String netdev);
}
