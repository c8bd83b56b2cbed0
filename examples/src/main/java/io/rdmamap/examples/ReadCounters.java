package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Totals;

/** Reads counters once, and then as rates. */
public final class ReadCounters {
  private ReadCounters() {}

  public static void main(String[] args) throws InterruptedException {
    once(RdmaDevices.host());
    rates(RdmaDevices.host());
  }

  static void once(RdmaHost host) {
    for (PortCounters port : host.counters().ports()) {
      Reading received = port.traffic().rxBytes();
      Reading flaps = port.reading(CounterGroup.PORT, "link_downed");
      System.out.println(port.id() + " bytes in: " + received + ", link down: " + flaps);
    }
  }

  static void rates(RdmaHost host) throws InterruptedException {
    try (Sampler sampler = host.sampler(CounterSelection.traffic())) {
      CounterSnapshot before = sampler.sample();
      Thread.sleep(100);
      CounterDelta delta = sampler.sample().since(before);
      for (Totals<Change> adapter : delta.totals(Scope.ADAPTER)) {
        Change received = adapter.traffic().rxBytes().value();
        received.perSecond().ifPresent(rate -> System.out.println(adapter.name() + " " + rate));
      }
    }
  }
}
