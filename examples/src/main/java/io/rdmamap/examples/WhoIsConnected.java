package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.MergedConnection;
import io.rdmamap.netlink.RdmaNetlink;
import java.io.PrintStream;

/** Prints each RDMA listener and connection, with its process. */
public final class WhoIsConnected {
  private WhoIsConnected() {}

  public static void main(String[] args) {
    print(RdmaDevices.host(), System.out);
  }

  static void print(RdmaHost host, PrintStream out) {
    try (var netlink = RdmaNetlink.open(host)) {
      var connections = netlink.connections();
      for (MergedConnection merged : MergedConnection.merge(connections)) {
        Connection id = merged.connection();
        String source = id.source().map(Object::toString).orElse("-");
        out.println(id.owner() + " " + id.state() + " " + source + " on " + merged.devices());
      }
      connections.problems().forEach(out::println);
    }
  }
}
