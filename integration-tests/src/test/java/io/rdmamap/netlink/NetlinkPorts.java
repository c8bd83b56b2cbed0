package io.rdmamap.netlink;

import io.rdmamap.netlink.internal.nldev.PortNetdev;

/** Lets tests in other packages see the list of ports, which only captures use. */
public final class NetlinkPorts {
  private NetlinkPorts() {}

  public static Listing<PortNetdev> of(RdmaNetlink netlink) {
    return netlink.ports();
  }
}
