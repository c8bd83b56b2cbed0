package io.rdmamap.fabric;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Guid;
import io.rdmamap.device.NodeType;
import io.rdmamap.fabric.internal.Descriptions;
import io.rdmamap.fabric.internal.NodeRecord;
import java.util.Optional;

/**
 * An adapter, switch or router, as the subnet administrators know it.
 *
 * @param systemImageGuid the GUID that the nodes of one card or chassis share
 * @param description what the node calls itself. Another machine chose it, so it can hold any
 *     character.
 * @param portCount how many physical ports it has, connected or not
 * @param ports the ports that have a LID in a subnet which this host reaches, by number
 */
public record FabricNode(
    Guid nodeGuid,
    Guid systemImageGuid,
    NodeType nodeType,
    String description,
    int portCount,
    ImmutableList<FabricPort> ports) {

  static FabricNode create(NodeRecord record, ImmutableList<FabricPort> ports) {
    NodeType type =
        switch (record.type()) {
          case 1 -> NodeType.CA;
          case 2 -> NodeType.SWITCH;
          case 3 -> NodeType.ROUTER;
          default -> NodeType.UNKNOWN;
        };
    return new FabricNode(
        record.nodeGuid(),
        record.systemImageGuid(),
        type,
        record.description(),
        record.portCount(),
        ports);
  }

  public boolean isSwitch() {
    return nodeType().equals(NodeType.SWITCH);
  }

  /**
   * Returns the host of an adapter, from a description such as {@code node01 mlx5_0}. It is empty
   * for the factory's description, and for one that does not begin with a valid host name.
   */
  public Optional<String> hostName() {
    return nodeType().equals(NodeType.CA) ? Descriptions.host(description()) : Optional.empty();
  }

  @Override
  public String toString() {
    return "\"" + description() + "\" (" + nodeGuid() + ")";
  }
}
