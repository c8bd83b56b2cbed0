package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.watch.RdmaWatcher;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;

/** Hears of a host's changes, and does not hang when an adapter does. */
public final class WatchHost {
  private WatchHost() {}

  static List<RdmaDevice> devices() {
    return RdmaDevices.list(Duration.ofSeconds(5));
  }

  static boolean hangs(RdmaHost host) {
    Inventory inventory = host.withDeadline(Duration.ofSeconds(5)).inventory();
    return inventory.problems().stream().anyMatch(Problem::isHang);
  }

  static RdmaWatcher watch(RdmaHost host, ScheduledExecutorService scheduler, PrintStream out) {
    return RdmaWatcher.builder(host).start(scheduler, change -> out.println(change));
  }
}
