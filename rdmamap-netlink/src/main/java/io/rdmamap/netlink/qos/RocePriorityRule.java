package io.rdmamap.netlink.qos;

import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.qos.RoceTraffic;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Whoever turns PFC on for some priority of a RoCE port means RoCE to take it. */
final class RocePriorityRule extends QosRule {
  RocePriorityRule(OptionalInt trafficClass) {
    super("roce-priority", trafficClass);
  }

  @Override
  void check(List<Outlet> outlets, Inspection inspection, Findings findings) {
    for (Outlet outlet : outlets) {
      if (outlet.netdev().pfcPriorities().isEmpty()) {
        findings.lackPfc(outlet);
      } else if (!outlet.pfc().isEmpty() && !outlet.traffic().lossless().orElse(false)) {
        judge(outlet, inspection, findings);
      }
    }
  }

  private static void judge(Outlet outlet, Inspection inspection, Findings findings) {
    RoceTraffic traffic = outlet.traffic();
    String pfc = outlet.name() + " has PFC on priority " + Words.some(outlet.pfc(), ",");
    if (traffic.priority().isPresent() && !outlet.classIsUnset()) {
      findings.add(
          outlet,
          Severity.DEGRADED,
          pfc + ", but " + traffic.explanation() + ", so congestion drops RoCE's packets",
          advice(outlet));
    } else if (isOutOfReach(outlet)) {
      findings.add(
          outlet,
          Severity.DEGRADED,
          pfc + " and trusts DSCP, but maps no DSCP there, so congestion drops RoCE's packets",
          "map RoCE's DSCP, which is often 26: " + map(outlet, 26));
    } else if (lacksTag(outlet) && sendsAsItIs(outlet, inspection)) {
      findings.add(
          outlet,
          Severity.DEGRADED,
          pfc + " and trusts PCP, but has no VLAN to carry one, so congestion drops RoCE's packets",
          "run RoCE over a VLAN, or trust DSCP by mapping RoCE's, which is often 26: "
              + map(outlet, 26));
    } else if (traffic.priority().isPresent()) {
      PortId port = outlet.port().portId();
      String command =
          "cma_roce_tos -d " + quoted(port.device()) + " -p " + port.number() + " -t 106";
      findings.add(
          outlet,
          Severity.NOTE,
          pfc + ", but " + traffic.explanation(),
          "programs must set a class of their own; or set rdma_cm's, which is often 106: "
              + command);
    } else {
      findings.lack(outlet, "RoCE's priority is unknown: " + traffic.explanation());
    }
  }

  /** Whether no class at all leads to a lossless priority. */
  private static boolean isOutOfReach(Outlet outlet) {
    NetdevQos netdev = outlet.netdev();
    return netdev.trust().equals(Optional.of(NetdevQos.Trust.DSCP))
        && netdev.rocePriority().isEmpty()
        && IntStream.range(0, 64)
            .mapToObj(netdev::priorityOf)
            .allMatch(to -> to.isPresent() && !outlet.pfc().contains(to.getAsInt()));
  }

  /** Whether only a VLAN tag could lead to a lossless priority, and the port shows none. */
  private static boolean lacksTag(Outlet outlet) {
    NetdevQos netdev = outlet.netdev();
    return netdev.trust().equals(Optional.of(NetdevQos.Trust.PCP))
        && !outlet.port().vlanTagged()
        && netdev.rocePriority().isEmpty()
        && !outlet.pfc().contains(0)
        && !outlet.pfc().contains(netdev.defaultPriority().orElse(0));
  }

  /** Other vendors' firmware may choose RoCE's priority, and a VF's VLAN does not show here. */
  private static boolean sendsAsItIs(Outlet outlet, Inspection inspection) {
    return inspection
        .evidence()
        .inventory()
        .device(outlet.port().portId().device())
        .filter(device -> device.driver().orElse("").startsWith("mlx"))
        .filter(device -> device.ports().stream().noneMatch(port -> port.role() == PortRole.UPLINK))
        .flatMap(RdmaDevice::pciFunction)
        .filter(pci -> pci.physicalFunction().isEmpty() && pci.virtualFunctions().isEmpty())
        .isPresent();
  }

  private static String advice(Outlet outlet) {
    RoceTraffic traffic = outlet.traffic();
    String dscp =
        traffic.dscp().isPresent() ? map(outlet, traffic.dscp().getAsInt()) + ", or " : "";
    String pfc = "dcb pfc set dev " + outlet.word() + " prio-pfc " + traffic.priority().getAsInt();
    String caveat =
        outlet.netdev().managedByFirmware().orElse(false)
            ? "; but its firmware takes DCB from the switch, so change it there"
            : "";
    return "whichever the switch expects: " + dscp + pfc + ":on" + caveat;
  }

  private static String map(Outlet outlet, int dscp) {
    int lossless = outlet.pfc().iterator().next();
    return "dcb app replace dev " + outlet.word() + " dscp-prio " + dscp + ":" + lossless;
  }
}
