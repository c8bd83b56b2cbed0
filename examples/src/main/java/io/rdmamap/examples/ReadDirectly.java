package io.rdmamap.examples;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.fabric.DirectCounters;
import io.rdmamap.netlink.RdmaNetlink;

/** Reads an InfiniBand port's counters in batches, and not one firmware command for each file. */
public final class ReadDirectly {
  private ReadDirectly() {}

  static CounterSnapshot read(RdmaHost host) {
    try (CounterSource netlink = RdmaNetlink.open(host).asFallback()) {
      RdmaHost withNetlink = host.toBuilder().source(CounterSource.class, netlink).build();
      return DirectCounters.on(withNetlink).counters();
    }
  }
}
