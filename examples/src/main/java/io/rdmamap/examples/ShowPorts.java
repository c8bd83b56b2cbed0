package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;

/** Prints each port with its netdevs and all its counters. */
public final class ShowPorts {
  private ShowPorts() {}

  public static void main(String[] args) {
    for (var port : RdmaDevices.portsWithCounters()) {
      System.out.println(port.id() + " " + port.state() + " " + port.netdevs());
      System.out.println("  counters: " + port.counters());
      System.out.println("  hardware: " + port.hwCounters());
      System.out.println("  CM:       " + port.cmStatistics());
    }
  }
}
