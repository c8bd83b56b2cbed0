package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;

/** Prints each RDMA port of this machine. */
public final class ListPorts {
  private ListPorts() {}

  public static void main(String[] args) {
    for (var device : RdmaDevices.list()) {
      for (var port : device.ports()) {
        System.out.println(port.id() + " " + port.state() + " " + port.netdevs());
      }
    }
  }
}
