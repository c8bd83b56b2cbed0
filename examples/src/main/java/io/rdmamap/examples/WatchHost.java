package io.rdmamap.examples;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.watch.RdmaWatcher;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;

/** Hears of a host's changes, and does not hang when an adapter does. */
public final class WatchHost {
  private WatchHost() {}

  static RdmaHost withDeadline(RdmaHost host, Executor readers) {
    return host.toBuilder().deadline(Deadline.of(Duration.ofSeconds(5), readers)).build();
  }

  static RdmaWatcher watch(RdmaHost host, ScheduledExecutorService scheduler, PrintStream out) {
    return RdmaWatcher.builder(host).start(scheduler, change -> out.println(change));
  }
}
