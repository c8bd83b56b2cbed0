package io.rdmamap.ethtool;

import com.google.auto.value.AutoValue;

/** How one priority moved over an interval. Immutable. */
@AutoValue
public abstract class LaneDelta {
  LaneDelta() {}

  static LaneDelta create(int priority, FlowDelta rx, FlowDelta tx) {
    return new AutoValue_LaneDelta(priority, rx, tx);
  }

  /** The IEEE 802.1p priority, 0 to 7. */
  public abstract int priority();

  /** What was received. A pause here stopped this host from sending. */
  public abstract FlowDelta rx();

  /** What was sent. A pause here asked the peer to stop. */
  public abstract FlowDelta tx();

  /** {@link #rx()} or {@link #tx()}. */
  public final FlowDelta flow(Direction direction) {
    return direction == Direction.RX ? rx() : tx();
  }
}
