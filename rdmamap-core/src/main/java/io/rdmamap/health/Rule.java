package io.rdmamap.health;

import io.rdmamap.RdmaSettings;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.Symptom;
import io.rdmamap.settings.HostSettings;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** A standard rule, as its name and the method that checks it. */
record Rule(
    String name,
    Function<Inspection, List<Finding>> method,
    CounterSelection counters,
    List<Probe<?>> probes)
    implements HealthRule {
  private static final Probe<HostSettings> SETTINGS =
      Probe.of("settings", HostSettings.class, RdmaSettings::read);

  /** Returns the core's rules other than {@link CounterRules}, in the order in which they run. */
  static List<HealthRule> standard() {
    return List.of(
        of(DeviceRules.HUNG, DeviceRules::new, DeviceRules::deviceHung),
        of("device-lost", DeviceRules::new, DeviceRules::deviceLost),
        of("adapter-missing", DeviceRules::new, DeviceRules::adapterMissing, SETTINGS),
        of(PortRules.EXPECTED, PortRules::new, PortRules::expectedPorts, Inspection.CLUES),
        of("port-state", PortRules::new, PortRules::portState),
        of("subnet-manager", PortRules::new, PortRules::subnetManager),
        of("port-usable", PortRules::new, PortRules::portUsable),
        of("link-rate", RateRules::new, RateRules::linkRate),
        of("rail-rate", RateRules::new, RateRules::railRate),
        of("rail-mtu", RailRules::new, RailRules::mtu),
        of("rail-firmware", RailRules::new, RailRules::firmware),
        of("pcie-link", PcieLinkRule::new, PcieLinkRule::check, SETTINGS),
        of("bond-members", LinkRules::new, LinkRules::bondMembers),
        of("carrier-flap", LinkRules::new, LinkRules::carrierFlap, LinkRules.CHANGES),
        of(LinkRules.HISTORY, LinkRules::new, LinkRules::linkHistory, SETTINGS)
            .reading(CounterSelection.showing(Symptom.LINK_DOWN)),
        of("cq-overrun", LogRules::new, LogRules::cqOverrun)
            .reading(CounterSelection.named(LogRules.OVERRUNS)),
        of("adapter-log", LogRules::new, LogRules::adapterLog),
        of("no-counters", ReadingRules::new, ReadingRules::noCounters),
        of("saturated-counter", ReadingRules::new, ReadingRules::saturatedCounter),
        of(ReadingRules.PAST, ReadingRules::new, ReadingRules::pastErrors)
            .reading(CounterSelection.showing(ReadingRules.MANY.keySet().toArray(Symptom[]::new))));
  }

  /** Returns the rules that {@link HealthPolicy#ready} adds. */
  static List<HealthRule> aboutJobs() {
    return List.of(
        of("locked-memory", ProcessRules::new, ProcessRules::lockedMemory, SETTINGS),
        of("rdma-cgroup", ProcessRules::new, ProcessRules::cgroup, SETTINGS),
        of("gpu-direct", GpuDirectRule::new, GpuDirectRule::check, SETTINGS),
        of("rail-arp", ArpRule::new, ArpRule::check, SETTINGS));
  }

  private static <C extends Check> Rule of(
      String name,
      BiFunction<String, Inspection, C> start,
      Consumer<C> method,
      Probe<?>... probes) {
    Function<Inspection, List<Finding>> run =
        inspection -> {
          C check = start.apply(name, inspection);
          method.accept(check);
          return check.findings();
        };
    return new Rule(name, run, CounterSelection.named(), List.of(probes));
  }

  private Rule reading(CounterSelection selection) {
    return new Rule(name, method, selection, probes);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    return method.apply(inspection);
  }
}
