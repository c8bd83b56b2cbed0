package io.rdmamap.netlink.qos;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Probe;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.qos.PortQos;
import io.rdmamap.qos.RoceTraffic;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What the rules on quality of service share: their input, and saying once what they lacked. */
abstract class QosRule implements HealthRule {

  /** A RoCE port in use, on one of its physical netdevs. */
  record Outlet(PortQos port, NetdevQos netdev, RoceTraffic traffic) {
    String name() {
      return netdev.netdev();
    }

    /** Returns the priorities that are known to have PFC. */
    Set<Integer> pfc() {
      return netdev.pfcPriorities().orElse(ImmutableSortedSet.of());
    }

    /**
     * Root makes rdma_cm's folder to set the RoCE version too, and a job may bring its own class.
     */
    boolean classIsUnset() {
      return traffic.origin() == RoceTraffic.Origin.RDMA_CM
          && traffic.trafficClass().getAsInt() == 0;
    }

    /** Returns the netdev's name as a word for a shell. A name may hold any punctuation. */
    String word() {
      return quoted(name());
    }
  }

  /** The findings of one check. */
  final class Findings {
    private final List<Finding> found = new ArrayList<>();
    private final Map<String, Set<PortId>> lacks = new LinkedHashMap<>();

    void add(Outlet outlet, Severity severity, String message, String advice) {
      found.add(
          Finding.builder(name, severity, message)
              .portId(outlet.port().portId())
              .advice(advice)
              .build());
    }

    void lack(Outlet outlet, String what) {
      lack(outlet.port().portId(), what);
    }

    void lackPfc(Outlet outlet) {
      lack(outlet, "PFC is unknown" + outlet.netdev().whyNoDcb().map(why -> ": " + why).orElse(""));
    }

    private void lack(PortId port, String what) {
      lacks.computeIfAbsent(what, unused -> new TreeSet<>()).add(port);
    }

    private List<Finding> all() {
      List<String> reasons = new ArrayList<>();
      lacks.forEach((what, ports) -> reasons.add("on " + Words.some(ports, ", ") + ", " + what));
      if (!reasons.isEmpty()) {
        found.add(Finding.skipped(name, Words.some(reasons, "; ")));
      }
      return found;
    }
  }

  private final String name;
  private final OptionalInt trafficClass;

  QosRule(String name, OptionalInt trafficClass) {
    this.name = name;
    this.trafficClass = trafficClass;
  }

  abstract void check(List<Outlet> outlets, Inspection inspection, Findings findings);

  @Override
  public final List<Finding> check(Inspection inspection) {
    HostQos qos = inspection.evidence().input(HostQos.class).orElse(null);
    if (qos == null) {
      return List.of(Finding.skipped(name, "the QoS settings were not read"));
    }
    Set<PortId> inUse = inspection.ports().stream().map(RdmaPort::id).collect(Collectors.toSet());
    List<Outlet> outlets = new ArrayList<>();
    for (RoceTraffic traffic :
        trafficClass.isPresent() ? qos.traffic(trafficClass.getAsInt()) : qos.traffic()) {
      if (inUse.contains(traffic.portId())) {
        outlets.add(
            new Outlet(
                requireNonNull(qos.ports().get(traffic.portId())),
                requireNonNull(qos.netdevs().get(traffic.netdev())),
                traffic));
      }
    }
    var findings = new Findings();
    qos.ports().values().stream()
        .filter(port -> port.netdevs().isEmpty() && inUse.contains(port.portId()))
        .forEach(port -> findings.lack(port.portId(), "no netdev is visible"));
    check(outlets, inspection, findings);
    return findings.all();
  }

  static String quoted(String word) {
    return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final List<Probe<?>> probes() {
    return List.of(QosReader.PROBE);
  }

  @Override
  public final String toString() {
    return name;
  }
}
