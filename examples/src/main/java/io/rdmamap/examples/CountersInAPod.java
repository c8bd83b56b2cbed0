package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.netlink.RdmaNetlink;

/** Reads counters from sysfs, or over netlink where a container's sysfs hides them. */
public final class CountersInAPod {
  private CountersInAPod() {}

  public static void main(String[] args) {
    read(RdmaDevices.host()).ports().forEach(p -> System.out.println(p.id() + " " + p.counters()));
  }

  static CounterSnapshot read(RdmaHost host) {
    try (CounterSource netlink = RdmaNetlink.open(host).asFallback()) {
      return host.toBuilder().source(CounterSource.class, netlink).build().counters();
    }
  }
}
