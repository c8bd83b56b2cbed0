package io.rdmamap.health;

import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where an interval was measured, every port in use had counters to measure. */
final class NoCountersRule implements HealthRule {
  private static final String NAME = "no-counters";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Optional<CounterDelta> delta = inspection.evidence().delta();
    if (delta.isEmpty()) {
      return List.of(Finding.skipped(NAME, Words.NEEDS_INTERVAL));
    }
    List<Finding> findings = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      boolean deviceCounts =
          delta
              .get()
              .device(port.id().device())
              .filter(device -> !device.changes().isEmpty())
              .isPresent();
      if (!deviceCounts
          && delta.get().port(port.id()).filter(NoCountersRule::hasCounters).isEmpty()) {
        findings.add(
            Finding.builder(
                    NAME,
                    Severity.UNKNOWN,
                    "the port shows no error counter, so errors would go unseen")
                .port(port.id())
                .advice("in a container, read the host's sysfs, or take counters from netlink")
                .build());
      }
    }
    return findings;
  }

  private static boolean hasCounters(PortDelta port) {
    return port.later().counters().stream()
        .anyMatch(
            counter ->
                counter.reading().isAvailable() && !counter.info().group().isConnectionManager());
  }
}
