package io.rdmamap.spark;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Total;
import io.rdmamap.counter.Totals;
import io.rdmamap.health.Verdict;
import io.rdmamap.watch.HealthMonitor.Status;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A host's metrics. Each appears with its first value, so none is 0 for want of a reading. */
final class HostMetrics {
  private final MetricRegistry registry;
  private final Map<String, Integer> gauges = new ConcurrentHashMap<>();

  HostMetrics(MetricRegistry registry) {
    this.registry = registry;
    // Spark drops a registry that is empty at the start.
    set("speaker", 0);
  }

  void speaking(boolean speaker) {
    set("speaker", speaker ? 1 : 0);
    if (!speaker) {
      registry.remove("healthy");
      registry.remove("usableRails");
    }
  }

  void judged(Status status) {
    judged(status.verdict());
    if (status.seesHost()) {
      set("usableRails", status.rails().usable().size());
    } else {
      registry.remove("usableRails");
    }
  }

  void judged(Verdict verdict) {
    set("healthy", verdict == Verdict.HEALTHY ? 1 : 0);
  }

  void count(CounterDelta delta) {
    boolean complete = delta.isComplete();
    for (Totals<Change> host : delta.totals(Scope.HOST)) {
      complete &= add("rxBytes", host.traffic().rxBytes());
      complete &= add("txBytes", host.traffic().txBytes());
      complete &= add("rxPackets", host.traffic().rxPackets());
      complete &= add("txPackets", host.traffic().txPackets());
    }
    registry.counter("incompleteIntervals").inc(complete ? 0 : 1);
  }

  private boolean add(String name, Total<Change> total) {
    total.value().minimumIncrease().ifPresent(more -> registry.counter(name).inc(more.longValue()));
    return total.isComplete();
  }

  private void set(String name, int value) {
    gauges.put(name, value);
    registry.<Gauge<Integer>>gauge(name, () -> () -> gauges.getOrDefault(name, value));
  }
}
