package io.rdmamap.cli.internal.qos;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.device.PortId;
import io.rdmamap.qos.EtsClass;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.qos.PortQos;
import io.rdmamap.qos.RoceTraffic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The text of {@code rdmamap qos}: for each netdev, a row for each priority, then the traffic. */
final class QosText {
  private static final int PRIORITIES = 8;

  private QosText() {}

  static void print(HostQos qos, List<RoceTraffic> traffic, Output output) {
    if (qos.netdevs().isEmpty() && qos.ports().isEmpty()) {
      output.line("No port runs on an Ethernet netdev here, and these settings are Ethernet's.");
    }
    ListMultimap<String, RoceTraffic> byNetdev = Multimaps.index(traffic, RoceTraffic::netdev);
    for (NetdevQos netdev : qos.netdevs().values()) {
      output.gap();
      print(netdev, byNetdev.get(netdev.netdev()), output);
    }
    for (PortQos port : qos.ports().values()) {
      if (port.netdevs().isEmpty()) {
        output.line(port.portId() + " has no netdev here, so its priorities are unknown.");
      }
    }
  }

  private static void print(NetdevQos qos, List<RoceTraffic> traffic, Output output) {
    List<PortId> ports = Lists.transform(traffic, RoceTraffic::portId);
    output.line(
        qos.netdev() + (ports.isEmpty() ? "" : " (" + Table.text(ports) + ")"),
        Output.Style.HEADING);
    qos.whyNoDcb().ifPresent(why -> output.line("No DCB settings: " + why + "."));
    List<String> facts = new ArrayList<>();
    qos.trust().ifPresent(trust -> facts.add("Trust: " + trust));
    qos.globalPause().ifPresent(pause -> facts.add("Global pause: " + Units.word(pause)));
    qos.managedByFirmware().ifPresent(is -> facts.add("Set by: " + (is ? "firmware" : "host")));
    qos.pfcDelay().ifPresent(delay -> facts.add("PFC delay: " + delay));
    qos.cnpDscp().ifPresent(dscp -> facts.add("CNP DSCP: " + dscp));
    qos.cnpPriority().ifPresent(priority -> facts.add("CNP priority: " + priority));
    if (!facts.isEmpty()) {
      output.line(String.join("   ", facts));
    }
    if (qos.whyNoDcb().isEmpty() || qos.ecnNotifyPriorities().isPresent()) {
      priorities(qos).print(output);
    }
    for (RoceTraffic each : traffic) {
      output.line(each.portId() + ": " + each.explanation() + ".");
    }
  }

  private static Table priorities(NetdevQos qos) {
    var table = new Table("PRIORITY", "PFC", "ECN NP/RP", "CLASS", "SCHEDULING", ">LIMIT", "DSCP");
    for (int each = 0; each < PRIORITIES; each++) {
      int priority = each;
      Optional<EtsClass> ets =
          qos.etsClasses().stream().filter(c -> c.priorities().contains(priority)).findFirst();
      table.row(
          priority,
          flag(qos.pfcPriorities(), priority),
          flag(qos.ecnNotifyPriorities(), priority)
              + "/"
              + flag(qos.ecnReactPriorities(), priority),
          ets.map(EtsClass::number),
          ets.map(QosText::scheduling),
          ets.filter(c -> c.maxBitsPerSecond().isPresent())
              .map(c -> c.maxBitsPerSecond().getAsLong() / 1_000_000 + " Mb/s")
              .orElse(""),
          dscps(qos, priority));
    }
    return table;
  }

  private static String flag(Optional<? extends Set<Integer>> on, int priority) {
    return on.map(set -> set.contains(priority) ? "on" : "off").orElse("-");
  }

  private static String scheduling(EtsClass ets) {
    return ets.algorithm() == EtsClass.Algorithm.ETS
        ? "ets " + ets.percent() + "%"
        : Units.word(ets.algorithm());
  }

  /** As {@code 0-7,26}. */
  private static String dscps(NetdevQos qos, int priority) {
    Set<Integer> mapped = Maps.filterValues(qos.dscpToPriority(), to -> to == priority).keySet();
    List<String> runs = Units.ranges(mapped);
    int all = qos.dscpToPriority().size();
    if (all > 0 && all < 64 && qos.defaultPriority().orElse(-1) == priority) {
      runs.add("others");
    }
    return String.join(",", runs);
  }
}
