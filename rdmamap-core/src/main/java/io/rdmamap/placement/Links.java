package io.rdmamap.placement;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.rails.RailClues;
import io.rdmamap.placement.Link.Fabric;
import io.rdmamap.placement.PortUse.Obstacle;
import io.rdmamap.placement.PortUse.Purpose;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reduces a host's ports to its links, and finds the port through which a job reaches each. */
final class Links {
  /** By hardware, so that no name decides. */
  private static final Comparator<Link> BY_PLACE =
      Comparator.comparing(
              (Link link) -> link.device().pciAddress().orElse(new PciAddress(-1, 0, 0, 0)))
          .thenComparing(link -> link.device().subFunctionNumber().orElse(-1))
          .thenComparing(link -> link.port().id());

  /**
   * A port that is the way to no link of its own.
   *
   * @param link the port that stands for the link that it is on, if that is known
   */
  record Aside(Link port, Purpose purpose, @Nullable PortId link, String reason) {}

  /** By PCI address. */
  final List<Link> links = new ArrayList<>();

  final List<Aside> others = new ArrayList<>();
  private final RailClues clues;
  private final boolean anyVerbs;
  private final boolean anyNodes;
  private final boolean anyGids;

  /** A port that is named is a link of its own, even if it is a VF or ends inside the host. */
  Links(List<RdmaDevice> devices, DeviceFilter filter, Predicate<PortId> named, RailClues clues) {
    this.clues = clues;
    // A copied tree may lack any of these altogether, and is not judged by what it lacks.
    anyVerbs = clues.showsDev() || devices.stream().anyMatch(ContainerDevices::hasVerbs);
    Stream<CharDevice> nodes = devices.stream().flatMap(device -> device.charDevices().stream());
    anyNodes = clues.showsDev() || nodes.anyMatch(node -> node.isPresent() || node.isMissing());
    anyGids = devices.stream().flatMap(d -> d.ports().stream()).anyMatch(p -> !p.gids().isEmpty());

    List<Link> virtual = new ArrayList<>();
    List<Link> own = new ArrayList<>();
    Set<PortId> seen = new HashSet<>();
    for (RdmaDevice device : devices) {
      for (RdmaPort port : device.ports()) {
        if (!filter.includes(port) || !seen.add(port.id())) {
          continue;
        }
        Link link = new Link(device, port, port, obstacle(device, port));
        if (port.role() == PortRole.REPRESENTOR) {
          others.add(
              new Aside(link, Purpose.SHARED, null, "a switchdev representor carries no RDMA"));
        } else if (port.role() == PortRole.PLANE) {
          others.add(
              new Aside(link, Purpose.SHARED, null, "it is one plane of another device's link"));
        } else if (named.test(port.id())) {
          own.add(link);
        } else if (port.role() == PortRole.INTERNAL) {
          others.add(new Aside(link, Purpose.INTERNAL, null, "it ends inside the host"));
        } else {
          (port.role() == PortRole.VIRTUAL_FUNCTION ? virtual : own).add(link);
        }
      }
    }
    virtual.sort(BY_PLACE);
    ListMultimap<Object, Link> byCard = ArrayListMultimap.create();
    own.stream()
        .filter(link -> link.port().role() != PortRole.VIRTUAL_FUNCTION)
        .forEach(link -> byCard.put(link.card(), link));
    own.replaceAll(link -> hasDeadParent(link, byCard) ? link.with(Obstacle.NOT_ACTIVE) : link);
    ListMultimap<PortId, Link> followers = ArrayListMultimap.create();
    for (Link vf : virtual) {
      parent(vf, byCard)
          .ifPresentOrElse(parent -> followers.put(parent.port().id(), vf), () -> links.add(vf));
    }
    own.forEach(link -> links.add(join(link, followers.get(link.port().id()))));
    links.sort(BY_PLACE);
    markSelfAssigned();
  }

  /** A VF can be told to stay up without a cable. */
  private static boolean hasDeadParent(Link link, ListMultimap<Object, Link> byCard) {
    return link.port().role() == PortRole.VIRTUAL_FUNCTION
        && link.obstacle() == null
        && parent(link, byCard)
            .filter(pf -> pf.obstacle() == Obstacle.NOT_ACTIVE && pf.port().state().isKnown())
            .isPresent();
  }

  /**
   * A netdev gives itself an address when DHCP fails. Hosts that are cabled back to back do so by
   * design, so it is an obstacle only where a like link has a routable one.
   */
  private void markSelfAssigned() {
    Predicate<Link> addressed =
        link ->
            link.obstacle() == null && link.fabric() == Fabric.ROCE && !link.way().gids().isEmpty();
    Function<Link, Object> kind =
        link -> List.of(link.model(), link.socket(), link.device().besideGpu());
    Set<Object> routed =
        links.stream().filter(addressed).filter(Links::isRoutable).map(kind).collect(toSet());
    links.replaceAll(
        link ->
            addressed.test(link) && !isRoutable(link) && routed.contains(kind.apply(link))
                ? link.with(Obstacle.NO_ADDRESS)
                : link);
  }

  private static boolean isRoutable(Link link) {
    return link.way().gids().stream()
        .anyMatch(gid -> !GidPolicy.addressIn(gid).isLinkLocalAddress());
  }

  /** A bond takes over the VFs of all its card's functions. */
  private static Optional<Link> parent(Link vf, ListMultimap<Object, Link> byCard) {
    return byCard.get(vf.card()).stream()
        .filter(link -> link.isBond() || link.function().equals(vf.function()))
        .min(Comparator.comparing(link -> !link.socket().equals(vf.socket())));
  }

  /** Lets a VF stand in where its PF is of no use, as in a pod or in switchdev mode. */
  private Link join(Link link, List<Link> vfs) {
    Link way = link;
    if (link.obstacle() != null && link.obstacle() != Obstacle.NOT_ACTIVE) {
      way = vfs.stream().filter(vf -> vf.obstacle() == null).findFirst().orElse(link);
    }
    if (way.obstacle() == Obstacle.NO_NODE) {
      way =
          vfs.stream()
              .filter(vf -> vf.obstacle() != Obstacle.NO_NODE && vf.obstacle() != Obstacle.NO_VERBS)
              .findFirst()
              .orElse(link);
    }
    PortId chosen = way.port().id();
    for (Link each : vfs) {
      if (!each.port().id().equals(chosen)) {
        others.add(
            new Aside(each, Purpose.SHARED, chosen, "it shares the link of " + link.port().id()));
      }
    }
    if (chosen.equals(link.port().id())) {
      return link;
    }
    others.add(new Aside(link, Purpose.SHARED, chosen, "a job reaches its link through " + chosen));
    // A VF can be told to stay up without a cable.
    Obstacle obstacle = Link.isUp(link.port()) ? way.obstacle() : Obstacle.NOT_ACTIVE;
    return new Link(link.device(), link.port(), way.port(), obstacle);
  }

  private @Nullable Obstacle obstacle(RdmaDevice device, RdmaPort port) {
    if (anyVerbs && !ContainerDevices.hasVerbs(device)) {
      return Obstacle.NO_VERBS;
    } else if (anyVerbs && anyNodes && !ContainerDevices.isUsable(device)) {
      return Obstacle.NO_NODE;
    } else if (!Link.isUp(port)) {
      return Obstacle.NOT_ACTIVE;
    } else if (clues.netdevDown().contains(port.id())) {
      return Obstacle.NETDEV_DOWN;
    } else if (Fabric.of(device, port) != Fabric.ROCE) {
      return null;
    } else if (port.gids().isEmpty()) {
      // mlx5 with RoCE turned off also clears the bit for a connection manager.
      boolean off = (port.capabilityMask().orElse(-1) & 1 << 16) == 0;
      return port.gidTableRead() || anyGids || off || port.role() == PortRole.UPLINK
          ? Obstacle.NO_GID
          : null;
    }
    return port.gids().stream().map(GidEntry::gid).allMatch(gid -> gid.isLinkLocal())
        ? Obstacle.NO_ADDRESS
        : null;
  }
}
