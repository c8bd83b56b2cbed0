package io.rdmamap.ethtool;

/**
 * How one priority moved over an interval.
 *
 * @param priority the IEEE 802.1p priority, 0 to 7
 * @param rx what was received. A pause here stopped this host from sending.
 * @param tx what was sent. A pause here asked the peer to stop.
 */
public record LaneDelta(int priority, FlowDelta rx, FlowDelta tx) {

  /** {@link #rx()} or {@link #tx()}. */
  public FlowDelta flow(Direction direction) {
    return direction == Direction.RX ? rx() : tx();
  }
}
