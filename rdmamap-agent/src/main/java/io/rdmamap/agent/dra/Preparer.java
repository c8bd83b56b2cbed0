package io.rdmamap.agent.dra;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.job.Share;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Turns an allocated claim into a CDI spec. It remembers nothing: each call asks the API server and
 * looks at the host, so a repeated call and a call after a restart are like the first.
 */
record Preparer(
    String node, Cluster cluster, Supplier<Supply> look, CdiFolder folder, Consumer<String> log) {

  /**
   * Returns the claim's devices, which all stand for its one CDI device.
   *
   * @throws RdmaException if it cannot be served. An earlier spec stays, for a pod that runs on it.
   */
  List<Claim.Device> prepare(Claim.Id id) {
    Claim claim = read(id.namespace(), id.name());
    if (!claim.uid().equals(id.uid())) {
      throw new RdmaException("the claim " + id + " was deleted, and another has its name now");
    } else if (claim.devices().isEmpty()) {
      throw new RdmaException("the claim " + id + " was allocated no device of " + Claim.DRIVER);
    } else if (claim.hasParameters()) {
      throw new RdmaException(
          Claim.DRIVER + " takes no parameters: remove its config from the claim and the class");
    }
    List<Pod> pods =
        claim.pods().stream()
            .flatMap(name -> cluster.pod(id.namespace(), name).stream())
            .map(Pod::new)
            .toList();
    List<String> together = new ArrayList<>(devices(claim));
    for (Pod pod : pods) {
      companions(id.namespace(), claim, pod).forEach(other -> together.addAll(devices(other)));
    }
    Supply supply = look.get();
    Share own = supply.share(devices(claim));
    pods.forEach(pod -> requireNetwork(pod, own.ports(), supply));
    folder.write(id, supply.share(together).variables(), own.deviceNodes());
    log.accept("prepared the claim " + id + " with " + own.ports());
    return claim.devices();
  }

  void unprepare(Claim.Id id) {
    if (folder.delete(id)) {
      log.accept("unprepared the claim " + id);
    }
  }

  private Claim read(String namespace, String name) {
    return cluster
        .claim(namespace, name)
        .map(Claim::new)
        .orElseThrow(() -> new RdmaException("there is no claim " + namespace + "/" + name));
  }

  private List<String> devices(Claim claim) {
    List<String> names = new ArrayList<>();
    for (Claim.Device device : claim.devices()) {
      if (!device.pool().equals(node)) {
        throw new RdmaException(
            "%s is in the pool %s, but this is the node %s"
                .formatted(device.name(), device.pool(), node));
      }
      names.add(device.name());
    }
    return names;
  }

  /**
   * Returns the other claims for ports that meet this one in a container, or meet those. A runtime
   * keeps only the last value of a variable, so each of their specs must name the ports of all.
   */
  private List<Claim> companions(String namespace, Claim claim, Pod pod) {
    Map<String, Claim> known = new HashMap<>(Map.of(claim.name(), claim));
    MutableGraph<String> meet = GraphBuilder.undirected().allowsSelfLoops(true).build();
    meet.addNode(claim.name());
    for (Set<String> names : pod.claimsByContainer()) {
      List<String> ours =
          names.stream()
              .filter(
                  name -> !known.computeIfAbsent(name, n -> read(namespace, n)).devices().isEmpty())
              .toList();
      ours.forEach(name -> meet.putEdge(ours.get(0), name));
    }
    List<Claim> group =
        Graphs.reachableNodes(meet, claim.name()).stream().sorted().map(known::get).toList();
    for (Claim member : group) {
      // The kubelet prepares a claim once for all its pods, and theirs would be the wrong ports.
      if (group.size() > 1 && member.pods().size() > 1) {
        throw new RdmaException(
            ("the pod %s uses the claim %s together with other claims for RDMA ports, but shares it"
                    + " with another pod, so no variables suit both; ask for its ports in one claim")
                .formatted(pod.name(), member.name()));
      }
    }
    return group.stream().filter(member -> !member.name().equals(claim.name())).toList();
  }

  /** A port on Ethernet is known by its IP address, which is in the host's network namespace. */
  private static void requireNetwork(Pod pod, List<PortId> ports, Supply supply) {
    for (PortId port : ports) {
      if (!pod.hasHostNetwork() && supply.isOnEthernet(port)) {
        throw new RdmaException(
            ("%s is on Ethernet, and its address is in the host's network, which the pod %s is not;"
                    + " give the pod hostNetwork: true")
                .formatted(port, pod.name()));
      }
    }
  }
}
