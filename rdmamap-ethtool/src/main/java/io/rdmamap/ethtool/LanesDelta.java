package io.rdmamap.ethtool;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import java.time.Duration;
import java.util.Optional;

/** How one netdev's lanes moved over an interval. Immutable. */
@AutoValue
public abstract class LanesDelta {
  LanesDelta() {}

  static LanesDelta create(
      Duration elapsed, ImmutableList<LaneDelta> lanes, FlowDelta globalRx, FlowDelta globalTx) {
    return new AutoValue_LanesDelta(elapsed, lanes, globalRx, globalTx);
  }

  /** The time between the two readings of this netdev. */
  public abstract Duration elapsed();

  /** One for each lane of the later reading, in order. */
  public abstract ImmutableList<LaneDelta> lanes();

  abstract FlowDelta globalRx();

  abstract FlowDelta globalTx();

  /** The lane of a priority from 0 to 7, if the later reading has it. */
  public final Optional<LaneDelta> lane(int priority) {
    Lanes.checkPriority(priority);
    return lanes().stream().filter(lane -> lane.priority() == priority).findFirst();
  }

  /** Link-level pause, which stops every priority and is counted in no lane. */
  public final FlowDelta globalPause(Direction direction) {
    return direction == Direction.RX ? globalRx() : globalTx();
  }
}
