package io.rdmamap.qos;

/**
 * Where the settings that are in no file come from: DCB and global pause. Give one to {@code
 * RdmaHost.builder().source(QosSource.class, source)}; a host with none asks the running kernel. It
 * must be thread-safe.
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
