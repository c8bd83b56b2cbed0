package io.rdmamap.ethtool;

import com.google.auto.value.AutoValue;

/** The counters of one Ethernet priority. Immutable. */
@AutoValue
public abstract class Lane {
  Lane() {}

  static Lane create(int priority, Flow rx, Flow tx) {
    return new AutoValue_Lane(priority, rx, tx);
  }

  /** The IEEE 802.1p priority, 0 to 7. */
  public abstract int priority();

  /** What was received. A pause here stopped this host from sending. */
  public abstract Flow rx();

  /** What was sent. A pause here asked the peer to stop. */
  public abstract Flow tx();

  /** {@link #rx()} or {@link #tx()}. */
  public final Flow flow(Direction direction) {
    return direction == Direction.RX ? rx() : tx();
  }
}
