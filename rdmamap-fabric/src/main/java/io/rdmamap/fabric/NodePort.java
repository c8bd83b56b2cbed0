package io.rdmamap.fabric;

import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;

/**
 * Names a port anywhere on the fabric. A LID cannot: it repeats across subnets, changes, and is
 * shared by all ports of a switch.
 */
public record NodePort(Guid nodeGuid, int port) implements Comparable<NodePort> {
  /** Returns the port's name in counter snapshots, where the device's name is the node GUID. */
  public PortId portId() {
    return new PortId(nodeGuid.toString(), port);
  }

  @Override
  public int compareTo(NodePort other) {
    int order = nodeGuid.compareTo(other.nodeGuid);
    return order != 0 ? order : Integer.compare(port, other.port);
  }

  /** Returns {@code 0002:c903:0000:0030/1}. */
  @Override
  public String toString() {
    return nodeGuid + "/" + port;
  }
}
