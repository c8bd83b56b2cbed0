package io.rdmamap.examples;

import io.micrometer.core.instrument.MeterRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.watch.HealthMonitor;
import java.io.PrintStream;
import java.util.concurrent.ScheduledExecutorService;

/** Prints each change of a node's verdict, and adds the verdict to an application's meters. */
final class FollowVerdict {
  private FollowVerdict() {}

  static HealthMonitor follow(RdmaHost host, ScheduledExecutorService scheduler, PrintStream out) {
    return HealthMonitor.builder(host)
        .policy(HealthPolicy.installed().toBuilder().expectActivePorts(8).build())
        .start(scheduler, now -> out.println(now.verdict() + " " + now.rails().usable().size()));
  }

  static RdmaMetrics export(RdmaHost host, HealthMonitor monitor, MeterRegistry registry) {
    RdmaMetrics metrics = RdmaMetrics.builder(host).health(monitor).build();
    metrics.bindTo(registry);
    return metrics;
  }
}
