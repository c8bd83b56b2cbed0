package io.rdmamap.netlink.qos;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** PFC alone pauses every flow on a link. ECN slows the guilty ones before it comes to that. */
final class EcnRule extends QosRule {
  EcnRule(OptionalInt trafficClass) {
    super("ecn-off", trafficClass);
  }

  @Override
  void check(List<Outlet> outlets, Inspection inspection, Findings findings) {
    for (Outlet outlet : outlets) {
      OptionalInt priority = outlet.traffic().priority();
      // Where RoCE's priority is unknown, it may be any of the lossless ones.
      Set<Integer> candidates = Sets.filter(outlet.pfc(), each -> each == priority.orElse(each));
      if (candidates.isEmpty() && outlet.classIsUnset()) {
        candidates = outlet.pfc();
      }
      if (outlet.netdev().pfcPriorities().isEmpty()) {
        findings.lackPfc(outlet);
      } else if (!candidates.isEmpty()) {
        judge(outlet, candidates, findings);
      }
    }
  }

  private static void judge(Outlet outlet, Set<Integer> candidates, Findings findings) {
    var notify = outlet.netdev().ecnNotifyPriorities();
    var react = outlet.netdev().ecnReactPriorities();
    List<String> off = new ArrayList<>();
    if (notify.filter(on -> Collections.disjoint(on, candidates)).isPresent()) {
      off.add("roce_np");
    }
    if (react.filter(on -> Collections.disjoint(on, candidates)).isPresent()) {
      off.add("roce_rp");
    }
    if (!off.isEmpty()) {
      int priority = candidates.iterator().next();
      String folder = "/sys/class/net/" + outlet.name() + "/ecn/";
      findings.add(
          outlet,
          Severity.DEGRADED,
          outlet.name()
              + " has PFC on priority "
              + Words.some(candidates, ",")
              + ", but ECN is off there in "
              + String.join(" and ", off)
              + ", so congestion spreads as pauses instead of slowing its senders",
          off.stream()
              .map(role -> "echo 1 >" + quoted(folder + role + "/enable/" + priority))
              .collect(joining("; ", "run: ", "")));
    } else if (notify.isEmpty() || react.isEmpty()) {
      findings.lack(outlet, "ECN's settings cannot be read; only MLNX_OFED shows them");
    }
  }
}
