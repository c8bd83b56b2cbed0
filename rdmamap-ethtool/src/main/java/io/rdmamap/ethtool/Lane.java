package io.rdmamap.ethtool;

/**
 * The counters of one Ethernet priority.
 *
 * @param priority the IEEE 802.1p priority, 0 to 7
 * @param rx what was received. A pause here stopped this host from sending.
 * @param tx what was sent. A pause here asked the peer to stop.
 */
public record Lane(int priority, Flow rx, Flow tx) {

  /** {@link #rx()} or {@link #tx()}. */
  public Flow flow(Direction direction) {
    return direction == Direction.RX ? rx() : tx();
  }
}
