package io.rdmamap.health;

import io.rdmamap.RdmaSettings;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.settings.HostSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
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

  static Rule of(String name, Function<Inspection, List<Finding>> method) {
    return new Rule(name, method, CounterSelection.named(), List.of());
  }

  static Rule onSettings(String name, BiFunction<Inspection, HostSettings, List<Finding>> method) {
    return of(name, inspection -> method.apply(inspection, inspection.evidence().settings()))
        .reading(SETTINGS);
  }

  Rule reading(Probe<?> probe) {
    return new Rule(name, method, counters, List.of(probe));
  }

  Rule reading(CounterSelection selection) {
    return new Rule(name, method, selection, probes);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    return method.apply(inspection);
  }

  /** An input that only the caller can give skips its rule, unless the caller tried and failed. */
  static Optional<Finding> lacks(String rule, Class<?> type, String what, Evidence evidence) {
    Optional<Finding> failed =
        evidence
            .failure(type)
            .map(
                why ->
                    Finding.builder(rule, Severity.UNKNOWN, "needs " + what + "; " + why).build());
    return failed.isPresent() || evidence.input(type).isPresent()
        ? failed
        : Optional.of(Finding.skipped(rule, "needs " + what));
  }
}
