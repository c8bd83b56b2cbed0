package io.rdmamap.netlink.qos;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import io.rdmamap.health.HealthRule;
import java.util.OptionalInt;

/**
 * Rules on quality of service, which {@code HealthPolicy.installed()} has. Right values depend on
 * the fabric, so they check only that the host agrees with itself: a lossy host passes them all.
 * Faults are {@code DEGRADED}, and a setting that is unknown makes a rule {@code SKIPPED}.
 */
public final class QosRules {
  private QosRules() {}

  /**
   * Returns these rules, which share one reading.
   *
   * <ul>
   *   <li>{@code rail-qos}: a rail's settings differ from those of the other rails of its driver,
   *       or a bond's member from the other members.
   *   <li>{@code roce-priority}: some priority has PFC, and RoCE takes another.
   *   <li>{@code pause-and-pfc}: global pause and PFC are both on.
   *   <li>{@code ecn-off}: RoCE has PFC, but no congestion control by ECN.
   * </ul>
   */
  public static ImmutableList<HealthRule> standard() {
    return rules(OptionalInt.empty());
  }

  /**
   * As {@link #standard()}, for a job that sets its own traffic class, as NCCL does from {@code
   * NCCL_IB_TC}. Adding these to a policy replaces the standard ones.
   *
   * @throws IllegalArgumentException if the class is not 0 to 255
   */
  public static ImmutableList<HealthRule> forTrafficClass(int trafficClass) {
    checkArgument(
        trafficClass >= 0 && trafficClass <= 255,
        "a traffic class is 0 to 255, not %s",
        trafficClass);
    return rules(OptionalInt.of(trafficClass));
  }

  private static ImmutableList<HealthRule> rules(OptionalInt trafficClass) {
    return ImmutableList.of(
        new RailQosRule(),
        new RocePriorityRule(trafficClass),
        new PauseAndPfcRule(),
        new EcnRule(trafficClass));
  }
}
