package io.rdmamap.health;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.fs.Looks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Takes one look at a host for a policy: the inventory, then the counters, then the probes. */
record Gathering(
    DeviceFilter scope, CounterSelection counters, Duration window, List<RuleProvider> providers) {
  /**
   * What a look covered, which its evidence does not show.
   *
   * @param filter the host's own, which hides devices from the inventory
   * @param window the longest of the policy's limits on counters
   */
  record Extent(DeviceFilter filter, Duration window) {}

  /** Returns how long a history must keep the rises of counters: an hour at least. */
  static Duration longestWindow(Evidence evidence) {
    Duration hour = Duration.ofHours(1);
    Duration window = evidence.input(Extent.class).map(Extent::window).orElse(hour);
    return window.compareTo(hour) > 0 ? window : hour;
  }

  Evidence look(RdmaHost given, List<Probe<?>> probes) {
    RdmaHost host = given.toBuilder().source(Looks.class, Looks.together()).build();
    for (RuleProvider provider : providers) {
      host = provider.equip(host);
    }
    Evidence evidence =
        Evidence.of(host.inventory(), host.counters(counters))
            .with(Extent.class, new Extent(host.filter(), window));
    // One probe serves all devices, and would lose them all by waiting for a stuck one.
    List<String> stuck = List.copyOf(DeviceRules.hung(evidence).keySet());
    RdmaHost within = host.narrow(scope);
    if (!stuck.isEmpty()) {
      within = within.narrow(DeviceFilter.except(stuck.toArray(String[]::new)));
    }
    Set<Class<?>> asked = new HashSet<>();
    List<UnaryOperator<Evidence>> answers = new ArrayList<>();
    for (Probe<?> probe : probes) {
      if (asked.add(probe.type())) {
        answers.add(start(probe, within, evidence.inventory()));
      }
    }
    for (UnaryOperator<Evidence> answer : answers) {
      evidence = answer.apply(evidence);
    }
    return evidence;
  }

  /** Starts a probe, and returns the step that waits for it and adds what came of it. */
  private static <T> UnaryOperator<Evidence> start(
      Probe<T> probe, RdmaHost host, Inventory inventory) {
    String path = "probe:" + probe.name();
    Supplier<T> read = () -> probe.read(host, inventory);
    Supplier<T> answer = host.deadline().map(limit -> limit.start(host, path, read)).orElse(read);
    return evidence -> {
      try {
        return evidence.with(probe.type(), answer.get());
      } catch (RuntimeException | LinkageError e) {
        return evidence.lacking(
            probe.type(), Problem.of(Failures.kindOf(e), path, Failures.describe(e)));
      }
    };
  }
}
