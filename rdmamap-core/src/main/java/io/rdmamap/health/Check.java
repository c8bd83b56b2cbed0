package io.rdmamap.health;

import com.google.common.collect.ImmutableList;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cables;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.Rails;
import io.rdmamap.settings.HostSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One run of a standard rule: what it may look at, and what it has found so far. */
abstract class Check {
  final Inspection inspection;
  final Evidence evidence;
  final HostSettings settings;
  final Rails rails;
  private final String rule;
  private final List<Finding.Builder> found = new ArrayList<>();

  Check(String rule, Inspection inspection) {
    this.rule = rule;
    this.inspection = inspection;
    this.evidence = inspection.evidence();
    this.settings = evidence.settings();
    this.rails = inspection.rails();
  }

  /** Adds a finding, which the rule may fill in until it returns. */
  final Finding.Builder report(Severity severity, String message) {
    found.add(Finding.builder(rule, severity, message));
    return found.get(found.size() - 1);
  }

  final Finding.Builder report(PortId port, Severity severity, String message) {
    return report(severity, message).portId(port);
  }

  final void skip(String reason) {
    report(Severity.SKIPPED, reason);
  }

  /** An input that only the caller can give skips its rule, unless the caller tried and failed. */
  final void reportLack(Class<?> type, String what) {
    Optional<Problem> failure = evidence.failure(type);
    if (failure.isPresent()) {
      report(Severity.UNKNOWN, "needs " + what + "; " + failure.get());
    } else if (evidence.input(type).isEmpty()) {
      skip("needs " + what);
    }
  }

  /** Returns a port's cables, if some rule of the policy has had them read. */
  final List<Cable> cablesOf(RdmaPort port) {
    return evidence.input(Cables.class).map(all -> all.of(port.id())).orElse(ImmutableList.of());
  }

  /** Returns why a link is down, as the end of a message. */
  static Optional<String> reasonOf(Cable cable) {
    return cable
        .downReason()
        .map(reason -> "; the driver of " + cable.netdev().orElse("the port") + " says: " + reason);
  }

  final List<Finding> findings() {
    return found.stream().map(Finding.Builder::build).toList();
  }
}
