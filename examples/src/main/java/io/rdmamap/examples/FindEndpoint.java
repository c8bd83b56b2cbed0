package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.placement.Endpoint;
import io.rdmamap.placement.Subnet;
import java.util.Optional;

/** Prints the device, port and GID index to use in a subnet. */
public final class FindEndpoint {
  private FindEndpoint() {}

  public static void main(String[] args) {
    System.out.println(
        pingpongArguments(RdmaDevices.host(), args[0]).orElse("no RDMA address there"));
  }

  static Optional<String> pingpongArguments(RdmaHost host, String cidr) {
    Optional<Endpoint> endpoint = host.endpoints().inSubnet(Subnet.parse(cidr)).first();
    return endpoint.map(
        e -> "-d " + e.portId().device() + " -i " + e.portId().number() + " -g " + e.gidIndex());
  }
}
