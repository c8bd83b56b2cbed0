package io.rdmamap.health;

import static java.util.Objects.requireNonNull;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.failure.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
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
   * What a look left out, which its evidence does not show.
   *
   * @param filter the host's own, which hides devices from the inventory
   * @param single whether it passed over what only an interval needs
   * @param window the longest of the policy's limits on counters
   */
  record Extent(DeviceFilter filter, boolean single, Duration window) {}

  /** Returns how long a history must keep the rises of counters: an hour at least. */
  static Duration longestWindow(Evidence evidence) {
    Duration hour = Duration.ofHours(1);
    return evidence
        .input(Extent.class)
        .map(Extent::window)
        .filter(time -> time.compareTo(hour) > 0)
        .orElse(hour);
  }

  Evidence look(RdmaHost host, List<Probe<?>> probes, boolean single) {
    Evidence evidence =
        Evidence.of(host.inventory(), readCounters(host))
            .with(Extent.class, new Extent(host.filter(), single, window));
    // One probe serves all devices, and would lose them all by waiting for a stuck one.
    List<String> stuck = List.copyOf(DeviceHungRule.hung(evidence).keySet());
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

  private CounterSnapshot readCounters(RdmaHost host) {
    if (host.source(CounterSource.class).isEmpty()) {
      for (RuleProvider provider : providers) {
        try (CounterSource fallback = provider.counterFallback(host).orElse(null)) {
          if (fallback != null) {
            return host.toBuilder()
                .source(CounterSource.class, fallback)
                .build()
                .counters(counters);
          }
        }
      }
    }
    return host.counters(counters);
  }

  /** Starts a probe, and returns the step that waits for it and adds what came of it. */
  private static <T> UnaryOperator<Evidence> start(
      Probe<T> probe, RdmaHost host, Inventory inventory) {
    String path = "probe:" + probe.name();
    Supplier<T> read = () -> read(probe, host, inventory);
    Supplier<T> answer = host.deadline().map(limit -> limit.start(host, path, read)).orElse(read);
    return evidence -> {
      try {
        return evidence.with(probe.type(), answer.get());
      } catch (RuntimeException | LinkageError e) {
        return evidence.without(
            probe.type(), Problem.of(Failures.kindOf(e), path, Failures.describe(e)));
      }
    };
  }

  private static <T> T read(Probe<T> probe, RdmaHost host, Inventory inventory) {
    try {
      return requireNonNull(probe.reader().read(host, inventory), "the probe gave null");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
