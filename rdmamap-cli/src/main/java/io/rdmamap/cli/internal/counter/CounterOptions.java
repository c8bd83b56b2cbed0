package io.rdmamap.cli.internal.counter;

import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose counters, and what to sum them over. */
final class CounterOptions {
  @Option(
      names = {"-c", "--counter"},
      paramLabel = "NAME",
      description =
          "Read only this counter; may be repeated. Takes symbol_error, 'hw_counters/*' or '*cnp*'.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--traffic", description = "Read only bytes and packets, and any --counter.")
  private boolean traffic;

  @Option(
      names = "--total",
      paramLabel = "SCOPE",
      description = "Sum over each port, device or adapter, or the host.")
  private @Nullable Scope scope;

  CounterSelection selection() {
    CounterSelection named = CounterSelection.named(names.toArray(new String[0]));
    return traffic
        ? CounterSelection.traffic().or(named)
        : names.isEmpty() ? CounterSelection.all() : named;
  }

  boolean namesCounters() {
    return !names.isEmpty();
  }

  boolean includesTraffic() {
    return traffic || names.isEmpty();
  }

  Optional<Scope> scope() {
    return Optional.ofNullable(scope);
  }

  /** Warns of each name that matched nothing, which is usually a slip of the finger. */
  void warnOfUnmatched(CounterSnapshot snapshot, Output output) {
    List<CounterInfo> found =
        Stream.concat(
                snapshot.ports().stream().flatMap(port -> port.counters().stream()),
                snapshot.devices().stream()
                    .flatMap(device -> device.hwCounters().counters().stream()))
            .map(Counter::info)
            .toList();
    for (String name : names) {
      if (CounterSelection.named(name).select(found).isEmpty()) {
        output.note("warning: no counter matches " + name);
      }
    }
  }
}
