package io.rdmamap.fabric;

import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;

/**
 * Names a port anywhere on the fabric. A LID cannot: it repeats across subnets, changes, and is
 * shared by all ports of a switch.
 */
record NodePort(Guid nodeGuid, int port) implements Comparable<NodePort> {
  static NodePort of(PortId id) {
    return new NodePort(Guid.parse(id.device()), id.number());
  }

  /** Returns the port's name in counter snapshots, where the device's name is the node GUID. */
  PortId portId() {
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
