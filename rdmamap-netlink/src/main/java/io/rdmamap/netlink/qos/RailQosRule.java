package io.rdmamap.netlink.qos;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.rdmamap.device.PortId;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** A job runs at the pace of its worst rail, and a bond spreads flows over all its members. */
final class RailQosRule extends QosRule {
  RailQosRule() {
    super("rail-qos", OptionalInt.empty());
  }

  @Override
  void check(List<Outlet> outlets, Inspection inspection, Findings findings) {
    Set<PortId> rails = Set.copyOf(inspection.rails().all());
    Map<String, Optional<String>> drivers = new HashMap<>();
    inspection.devices().forEach(device -> drivers.put(device.name(), device.driver()));
    // Vendors have different defaults, and express the same intent in different ways.
    Map<Object, List<Outlet>> families = new LinkedHashMap<>();
    for (Outlet outlet : outlets) {
      PortId port = outlet.port().portId();
      Object family = rails.contains(port) ? requireNonNull(drivers.get(port.device())) : port;
      families.computeIfAbsent(family, unused -> new ArrayList<>()).add(outlet);
    }
    families.values().stream().filter(all -> all.size() > 1).forEach(all -> compare(all, findings));
  }

  private static void compare(List<Outlet> siblings, Findings findings) {
    Map<String, ListMultimap<String, Outlet>> bySetting = new LinkedHashMap<>();
    for (Outlet outlet : siblings) {
      for (var own : settings(outlet).entrySet()) {
        bySetting
            .computeIfAbsent(own.getKey(), unused -> LinkedListMultimap.create())
            .put(own.getValue(), outlet);
      }
    }
    for (Outlet outlet : siblings) {
      List<String> differences = new ArrayList<>();
      boolean compared = false;
      for (Map.Entry<String, String> own : settings(outlet).entrySet()) {
        ListMultimap<String, Outlet> byValue = requireNonNull(bySetting.get(own.getKey()));
        compared |= byValue.size() > 1;
        difference(own.getValue(), byValue)
            .ifPresent(text -> differences.add(own.getKey() + " " + text));
      }
      if (!differences.isEmpty()) {
        findings.add(
            outlet,
            Severity.DEGRADED,
            outlet.name() + " is set up unlike its siblings: " + String.join("; ", differences),
            "traffic over it may be dropped or paused where theirs is not: compare them with"
                + " 'rdmamap qos', and apply the same settings to all");
      } else if (!compared) {
        findings.lack(outlet, "no setting can be compared");
      }
    }
  }

  /** A value stands out unless more siblings have it than have any other. */
  private static Optional<String> difference(String own, ListMultimap<String, Outlet> byValue) {
    return byValue.keySet().stream()
        .filter(value -> !value.equals(own))
        .max(Comparator.comparingInt(value -> byValue.get(value).size()))
        .filter(usual -> byValue.get(usual).size() >= byValue.get(own).size())
        .map(usual -> own + ", against " + usual + " on " + names(byValue.get(usual)));
  }

  private static String names(List<Outlet> outlets) {
    return Words.some(Lists.transform(outlets, Outlet::name), ", ");
  }

  private static Map<String, String> settings(Outlet outlet) {
    Map<String, String> all = new LinkedHashMap<>(outlet.netdev().settings());
    if (outlet.netdev().pfcPriorities().isPresent()) {
      all.putIfAbsent("RoCE priority", "none"); // DCB answered, so the entry is not just unknown
    }
    all.putAll(outlet.port().settings());
    return all;
  }
}
