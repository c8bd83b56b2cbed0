package io.rdmamap.counter;

/** A folder of counters in sysfs. Later releases may add groups. */
public enum CounterGroup {
  /** The port counters that InfiniBand standardises. */
  PORT("counters"),
  /** The 64-bit port counters of old vendor kernels. */
  PORT_EXTENDED("counters_ext"),
  /** The driver's own counters, of a port or of a whole device. */
  HARDWARE("hw_counters"),
  /** Connection-manager messages sent, retries included. */
  CM_TX_MESSAGES("cm_tx_msgs"),
  /** Connection-manager messages sent again. */
  CM_TX_RETRIES("cm_tx_retries"),
  /** Connection-manager messages received, duplicates included. */
  CM_RX_MESSAGES("cm_rx_msgs"),
  /** Connection-manager messages received again. */
  CM_RX_DUPLICATES("cm_rx_duplicates");

  private final String folder;

  CounterGroup(String folder) {
    this.folder = folder;
  }

  /** Returns the folder's name, such as {@code hw_counters}. */
  public String folder() {
    return folder;
  }

  /** Returns whether this is one of the connection manager's four groups. */
  public boolean isConnectionManager() {
    return folder.startsWith("cm_");
  }
}
