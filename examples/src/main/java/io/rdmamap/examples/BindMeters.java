package io.rdmamap.examples;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.RdmaDevices;
import io.rdmamap.micrometer.RdmaMetrics;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Adds the RDMA meters to an application's own registry. */
public final class BindMeters {
  private BindMeters() {}

  public static void main(String[] args) {
    var registry = new SimpleMeterRegistry();
    ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    try (RdmaMetrics metrics = bind(registry, scheduler)) {
      System.out.println(registry.getMetersAsString());
    } finally {
      scheduler.shutdown();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A refresh reports its problems, and throws none.
  static RdmaMetrics bind(MeterRegistry registry, ScheduledExecutorService scheduler) {
    RdmaMetrics metrics = RdmaMetrics.of(RdmaDevices.host());
    metrics.bindTo(registry);
    scheduler.scheduleWithFixedDelay(metrics::refresh, 30, 30, TimeUnit.SECONDS);
    return metrics;
  }
}
