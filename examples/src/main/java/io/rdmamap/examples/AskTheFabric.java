package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Scope;
import io.rdmamap.device.Guid;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.Sweep;
import java.io.PrintStream;

/** Prints what an adapter anywhere on the fabric has sent, and the errors that move meanwhile. */
public final class AskTheFabric {
  private AskTheFabric() {}

  public static void main(String[] args) {
    print(RdmaDevices.host(), Guid.parse(args[0]), System.out);
  }

  static void print(RdmaHost host, Guid guid, PrintStream out) {
    try (Fabric fabric = Fabric.open(host)) {
      Sweep earlier = fabric.sweep();
      var sent = fabric.counters(guid).totals(Scope.DEVICE).get(0).traffic().txBytes();
      out.println(sent.value() + " bytes, without " + sent.missing());
      fabric.sweep(earlier).moved().forEach(port -> out.println(port.end() + ": " + port.moved()));
    }
  }
}
