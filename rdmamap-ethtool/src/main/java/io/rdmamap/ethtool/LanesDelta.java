package io.rdmamap.ethtool;

import com.google.common.collect.ImmutableList;
import java.time.Duration;
import java.util.Optional;

/**
 * How one netdev's lanes moved over an interval.
 *
 * @param elapsed the time between the two readings of this netdev
 * @param lanes one for each lane of the later reading, in order
 */
public record LanesDelta(
    Duration elapsed, ImmutableList<LaneDelta> lanes, FlowDelta globalRx, FlowDelta globalTx) {

  /** The lane of a priority from 0 to 7, if the later reading has it. */
  public Optional<LaneDelta> lane(int priority) {
    Lanes.checkPriority(priority);
    return lanes().stream().filter(lane -> lane.priority() == priority).findFirst();
  }

  /** Link-level pause, which stops every priority and is counted in no lane. */
  public FlowDelta globalPause(Direction direction) {
    return direction == Direction.RX ? globalRx() : globalTx();
  }
}
