package io.rdmamap.internal.qos;

import io.rdmamap.qos.NetdevQos;

/**
 * Where the settings that are in no file come from: DCB and global pause. A host with no such
 * source asks the running kernel. It must be thread-safe.
 */
@FunctionalInterface
public interface QosSource {
  /**
   * Returns what a netdev's driver says; of one with no DCB, {@linkplain NetdevQos#whyNoDcb that}.
   *
   * @throws io.rdmamap.device.RdmaException if the query failed
   */
  NetdevQos query(String netdev);
}
