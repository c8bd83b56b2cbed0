package io.rdmamap.qos;

import io.rdmamap.device.GidType;
import io.rdmamap.qos.NetdevQos.GlobalPause;
import io.rdmamap.qos.NetdevQos.Trust;
import io.rdmamap.qos.RoceTraffic.Origin;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Follows traffic through the settings of one port and one netdev, and notes each step. */
final class TrafficPath {
  private final PortQos port;
  private final NetdevQos netdev;
  private final StringBuilder steps = new StringBuilder();
  private Origin origin = Origin.UNKNOWN;
  private OptionalInt trafficClass = OptionalInt.empty();

  private TrafficPath(PortQos port, NetdevQos netdev) {
    this.port = port;
    this.netdev = netdev;
  }

  static RoceTraffic follow(PortQos port, NetdevQos netdev, OptionalInt programsClass) {
    var path = new TrafficPath(port, netdev);
    OptionalInt priority = path.mark(programsClass);
    Optional<Boolean> lossless = path.lossless(priority);
    return new RoceTraffic(
        port.portId(),
        netdev.netdev(),
        path.origin,
        path.trafficClass,
        priority,
        lossless,
        path.steps.toString());
  }

  /** Returns the priority. */
  private OptionalInt mark(OptionalInt programsClass) {
    if (port.canForce().isEmpty()) {
      return unknown("the forced traffic class could not be read");
    } else if (port.forcedTrafficClass().isPresent()) {
      return withClass(Origin.FORCED, port.forcedTrafficClass(), "the driver forces");
    } else if (programsClass.isPresent()) {
      return withClass(Origin.PROGRAM, programsClass, "the program sets");
    }
    // An rdma_cm class of 0 is the kernel's default, so it says less than an entry for RoCE.
    if (netdev.rocePriority().isPresent() && port.cmTrafficClass().orElse(0) == 0) {
      origin = Origin.APPLICATION_TABLE;
      return fromApplicationTable("DCB's");
    }
    return port.cmTrafficClass().isPresent()
        ? withClass(Origin.RDMA_CM, port.cmTrafficClass(), "rdma_cm gives")
        : unknown("the host shows no traffic class, so each program's own counts");
  }

  private OptionalInt withClass(Origin from, OptionalInt value, String who) {
    origin = from;
    trafficClass = value;
    int dscp = value.getAsInt() >> 2;
    steps.append(who + " traffic class " + value.getAsInt() + ", so DSCP " + dscp);
    if (from == Origin.RDMA_CM && port.cmGidType().equals(Optional.of(GidType.ROCE_V1))) {
      return unknown(", but uses RoCE v1, which has no IP header to carry it");
    }
    boolean trusted = netdev.trust().equals(Optional.of(Trust.DSCP));
    if (netdev.rocePriority().isPresent()
        && !(trusted && netdev.dscpToPriority().containsKey(dscp))) {
      return fromApplicationTable(", which is not mapped, but DCB's");
    } else if (netdev.trust().isEmpty()) {
      return unknown("; what " + netdev.netdev() + " makes of that is unknown");
    } else if (!trusted) {
      steps.append(", but " + netdev.netdev() + " trusts PCP");
      return port.vlanTagged()
          ? unknown(", so the VLAN tag chooses the priority")
          : so(" and has no VLAN to carry one", 0);
    }
    OptionalInt priority = netdev.priorityOf(dscp);
    return priority.isEmpty()
        ? unknown(", whose priority " + netdev.netdev() + " does not show")
        : so(
            netdev.dscpToPriority().containsKey(dscp) ? "" : ", which is not mapped",
            priority.getAsInt());
  }

  private OptionalInt fromApplicationTable(String start) {
    steps.append(start + " application table gives RoCE priority ");
    steps.append(netdev.rocePriority().getAsInt());
    return netdev.rocePriority();
  }

  private OptionalInt so(String why, int priority) {
    steps.append(why + ", so priority " + priority);
    return OptionalInt.of(priority);
  }

  private OptionalInt unknown(String why) {
    steps.append(why);
    return OptionalInt.empty();
  }

  private Optional<Boolean> lossless(OptionalInt priority) {
    Set<Integer> pfc = netdev.pfcPriorities().orElse(null);
    if (pfc != null && !pfc.isEmpty()) {
      if (priority.isEmpty()) {
        return pfc.size() == 8 ? verdict(true, "; every priority has PFC") : Optional.empty();
      }
      return pfc.contains(priority.getAsInt())
          ? verdict(true, ", which has PFC")
          : verdict(false, ", which has no PFC");
    } else if (netdev.globalPause().equals(Optional.of(GlobalPause.BOTH))) {
      return verdict(true, "; global pause is on");
    } else if (pfc != null && netdev.globalPause().isPresent()) {
      return verdict(false, "; no priority has PFC, and global pause is not on both ways");
    } else if (pfc != null) {
      steps.append("; no priority has PFC");
    }
    return Optional.empty();
  }

  private Optional<Boolean> verdict(boolean lossless, String why) {
    steps.append(why + (lossless ? ": lossless" : ": lossy"));
    return Optional.of(lossless);
  }
}
