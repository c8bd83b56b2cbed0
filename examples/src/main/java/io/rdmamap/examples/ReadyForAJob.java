package io.rdmamap.examples;

import io.rdmamap.RdmaHost;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import java.time.Duration;
import java.time.Instant;

/** Asks before each job whether this node can run it, and remembers links that flap in between. */
public final class ReadyForAJob {
  private final HealthPolicy policy = HealthPolicy.ready();
  private LinkHistory history = LinkHistory.empty();

  HealthReport check(RdmaHost host) {
    Evidence evidence = policy.gather(host);
    history = history.after(evidence, Instant.now(), Duration.ofHours(1));
    return policy.judge(evidence.with(LinkHistory.class, history));
  }
}
