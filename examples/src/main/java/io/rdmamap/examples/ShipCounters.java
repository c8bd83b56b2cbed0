package io.rdmamap.examples;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.json.RdmaJson;

/** Sends counters from a node to a controller, which works out the rates. */
public final class ShipCounters {
  private ShipCounters() {}

  static String onTheNode(RdmaHost host) {
    return RdmaJson.write(host.counters());
  }

  static CounterDelta onTheController(String earlier, String later) {
    return RdmaJson.read(later, CounterSnapshot.class)
        .since(RdmaJson.read(earlier, CounterSnapshot.class));
  }
}
