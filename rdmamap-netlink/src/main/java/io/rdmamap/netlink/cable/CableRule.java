package io.rdmamap.netlink.cable;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cables;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Probe;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import io.rdmamap.placement.PortUse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A rule that makes one check of each cable that is in use, or should be. */
record CableRule(String name, Probe<Cables> probe, boolean needsInterval, Consumer<Subject> check)
    implements HealthRule {
  @Override
  public List<Probe<?>> probes() {
    return List.of(probe);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Set<PortId> ports = new LinkedHashSet<>(Lists.transform(inspection.ports(), RdmaPort::id));
    inspection.rails().uses().stream()
        .filter(use -> use.isRail() && use.state() == PortUse.State.DEAD)
        .forEach(use -> ports.add(use.portId()));
    Cables now = inspection.evidence().input(Cables.class).orElse(null);
    Optional<Cables> before = inspection.evidence().earlier().flatMap(e -> e.input(Cables.class));
    if (ports.isEmpty()) {
      return List.of();
    } else if (now == null) {
      return List.of(Finding.skipped(name, "needs a reading of the cables"));
    } else if (needsInterval && before.isEmpty()) {
      return List.of(Finding.skipped(name, Words.NEEDS_INTERVAL));
    }
    Run run = new Run(new ArrayList<>(), LinkedHashMultimap.create(), new HashSet<>());
    var byPort = Multimaps.index(now.cables(), Cable::portId);
    for (PortId port : ports) {
      byPort.get(port).forEach(cable -> check.accept(new Subject(name, run, cable, now, before)));
    }
    if (Collections.disjoint(ports, byPort.keySet())) {
      run.skips().putAll("no cable of its own is shown", ports);
    }
    List<Finding> findings = new ArrayList<>(Lists.transform(run.found(), Finding.Builder::build));
    run.skips()
        .asMap()
        .forEach(
            (why, where) -> findings.add(Finding.skipped(name, Words.some(where) + ": " + why)));
    return findings;
  }

  /**
   * What one application of a rule has gathered.
   *
   * @param skips the ports that could not be judged, by the reason
   * @param seen the hardware that several cables share and that has been judged
   */
  record Run(List<Finding.Builder> found, Multimap<String, PortId> skips, Set<Object> seen) {}

  /** One cable under a rule. */
  record Subject(String rule, Run run, Cable cable, Cables now, Optional<Cables> before) {
    Optional<Cable> earlier() {
      return before.flatMap(all -> all.find(cable));
    }

    /** Each device has a verdict of its own, so what several share counts once for each. */
    boolean isFirstToJudge(Object shared) {
      return run.seen().add(List.of(cable.portId().device(), shared));
    }

    void skip(String why) {
      run.skips().put(why, cable.portId());
    }

    /** Skips the cable for the reason that a part of it is absent. */
    void lack(String part) {
      skip(cable.absent().getOrDefault(part, "it was not read"));
    }

    Finding.Builder report(Severity severity, String message) {
      Finding.Builder finding = Finding.builder(rule, severity, message).portId(cable.portId());
      run.found().add(finding);
      return finding;
    }

    /** As {@link #report}, naming the netdev and the module that somebody must go and find. */
    Finding.Builder reportCable(Severity severity, String message) {
      String module =
          cable
              .module()
              .map(
                  it ->
                      "; the module is %s %s, serial %s"
                          .formatted(
                              it.vendor(),
                              it.partNumber(),
                              it.serialNumber().isEmpty() ? "blank" : it.serialNumber()))
              .orElse("");
      return report(
          severity, cable.netdev().map(name -> name + ": ").orElse("") + message + module);
    }
  }
}
