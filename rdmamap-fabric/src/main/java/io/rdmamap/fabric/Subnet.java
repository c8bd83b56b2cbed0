package io.rdmamap.fabric;

import static io.rdmamap.internal.direct.PortAddressing.FULL_DEFAULT;

import io.rdmamap.device.PartitionTable;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.fabric.internal.MadTransport;
import io.rdmamap.fabric.internal.PathRecord;
import io.rdmamap.fabric.internal.Route;
import io.rdmamap.internal.direct.PortAddressing;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One subnet and the way into it.
 *
 * @param localPorts this host's ports on it; the first is the one that the channel goes through
 */
record Subnet(
    MadTransport.Channel channel,
    PortAddressing addressing,
    int managerLid,
    List<RdmaPort> localPorts) {
  PortId via() {
    return localPorts.get(0).id();
  }

  /**
   * Returns whether the port shares a partition with every other. An administrator lists only the
   * ports that share one with the asker, and does not say that it left any out.
   */
  boolean seesAll() {
    return addressing.keys().stream().anyMatch(key -> key.key() == FULL_DEFAULT);
  }

  /** Returns whether the key that reaches another port depends on which port that is. */
  boolean mustChooseKeys() {
    return !seesAll() && addressing.keys().size() > 1;
  }

  /** Returns the route in the default partition. */
  Route routeTo(int lid) {
    return routeTo(lid, new PathRecord(FULL_DEFAULT, addressing.serviceLevel()));
  }

  Route routeTo(int lid, PathRecord path) {
    return new Route(
        lid, keyFor(path).map(PartitionTable.Key::index).orElse(0), path.serviceLevel());
  }

  /** A table can hold a partition twice, and then full membership reaches more. */
  Optional<PartitionTable.Key> keyFor(PathRecord path) {
    return addressing.keys().stream()
        .filter(key -> key.partition() == (path.key() & 0x7fff))
        .max(Comparator.comparing(PartitionTable.Key::isFullMember));
  }

  boolean has(PortId port) {
    return localPorts.stream().anyMatch(local -> local.id().equals(port));
  }

  /** Describes what the administrator did. */
  Problem problem(Problem.Kind kind, String did) {
    return problem(kind, via(), "the subnet administrator at LID " + managerLid + " " + did);
  }

  /** Says why nodes may be hidden, unless the port {@link #seesAll}. */
  Optional<Problem> partialView() {
    if (seesAll()) {
      return Optional.empty();
    }
    boolean unread = addressing.keys().isEmpty();
    String why =
        unread
            ? "no P_Key of this port could be read, and partitions can hide nodes"
            : "this port is not a full member of the default partition (P_Key 0xffff), so other"
                + " partitions' nodes are hidden. Ask from a host that is, such as the subnet manager's";
    Problem.Kind kind = unread ? Problem.Kind.FAILED : Problem.Kind.DENIED;
    return Optional.of(problem(kind, via(), "the view may be partial: " + why));
  }

  static Problem problem(Problem.Kind kind, PortId port, String message) {
    return Problem.of(kind, port.toString(), message)
        .withAspect(Problem.Aspect.FABRIC)
        .withPort(port);
  }
}
