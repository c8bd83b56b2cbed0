package io.rdmamap.ethtool;

/** Which way frames went, seen from this host. */
public enum Direction {
  /** Received. A pause received stops this host from sending. */
  RX,
  /** Sent. A pause sent asks the peer to stop. */
  TX
}
