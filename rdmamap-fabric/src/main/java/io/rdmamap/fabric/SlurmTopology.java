package io.rdmamap.fabric;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.Descriptions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Writes a fabric as the {@code topology.conf} of Slurm's {@code topology/tree} plugin. */
final class SlurmTopology {
  private static final String BY_GUID = "switch-";
  private static final String MADE_UP = "fabric-";

  private final Multiset<String> names = HashMultiset.create();

  private SlurmTopology(List<FabricNode> switches) {
    switches.forEach(each -> ownName(each).map(Ascii::toLowerCase).ifPresent(names::add));
  }

  static String of(FabricGraph graph) {
    if (!graph.problems().isEmpty()) {
      Problem first = graph.problems().get(0);
      String advice =
          first.isHang() ? "; if it leads to no subnet of its own, leave the device out" : "";
      throw new RdmaException(
          "no topology.conf is written from part of a fabric: " + first + advice);
    } else if (graph.hosts().isEmpty()) {
      throw new RdmaException(
          "no adapter on a switch has a description that names its host; rdma-ndd sets them");
    }
    Tiers tiers = graph.tiers();
    SlurmTopology file = new SlurmTopology(tiers.upwards());
    StringBuilder text =
        new StringBuilder("# Written by rdmamap, for TopologyPlugin=topology/tree.\n");
    for (FabricNode node : graph.nodes()) {
      if (node.nodeType().equals(NodeType.CA) && node.hostName().isEmpty()) {
        text.append("# Left out, as its description names no host: " + node.nodeGuid() + "\n");
      }
    }
    for (FabricNode each : tiers.upwards()) {
      String nodes = " Nodes=" + String.join(",", tiers.hostsOn(each)) + "\n";
      List<String> below = new ArrayList<>(file.names(tiers.children(each)));
      if (!below.isEmpty() && !tiers.hostsOn(each).isEmpty()) {
        String own = byGuid(each) + "-hosts";
        below.add(own);
        text.append("# Not a real switch: Slurm lets none have both nodes and switches.\n")
            .append("SwitchName=" + own + nodes);
      }
      text.append("SwitchName=" + file.name(each) + (below.isEmpty() ? nodes : switches(below)));
    }
    int count = 0;
    for (List<FabricNode> tops : tiers.unjoinedTops()) {
      text.append("# Not a real switch: it stands for the cables between these.\n")
          .append("SwitchName=" + MADE_UP + ++count + switches(file.names(tops)));
    }
    return text.toString();
  }

  private static String switches(List<String> below) {
    return " Switches=" + String.join(",", below) + "\n";
  }

  private List<String> names(Collection<FabricNode> switches) {
    return switches.stream().map(this::name).toList();
  }

  private static String byGuid(FabricNode node) {
    return BY_GUID + "0x" + HexFormat.of().toHexDigits(node.nodeGuid().bits());
  }

  private String name(FabricNode node) {
    return ownName(node)
        .filter(name -> names.count(Ascii.toLowerCase(name)) == 1)
        .orElseGet(() -> byGuid(node));
  }

  /** A description must not be able to take a name that is made here. */
  private static Optional<String> ownName(FabricNode node) {
    return Descriptions.switchName(node.description())
        .filter(name -> !name.matches("(?i)" + BY_GUID + "0x.*|" + MADE_UP + "[0-9]+"));
  }
}
