package io.rdmamap.placement;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.rails.RailClues;
import io.rdmamap.placement.Link.Fabric;
import io.rdmamap.placement.PortUse.Obstacle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Rule 2. Finds the links that a host was built to run jobs on: the fastest class of the adapters
 * beside a GPU or, if there are none, of all. A class is one model on one fabric. Nothing here
 * depends on whether a link is up, so a fault cannot turn a rail into something else.
 */
final class RailClass {
  /** So many cards outrank a class that is up to twice as fast, which is then for storage. */
  private static final int OUTNUMBERS = 3;

  private static final Comparator<Group> RANK =
      Comparator.comparingLong(Group::capability)
          .thenComparing(Group::fabric, Comparator.reverseOrder())
          .thenComparingInt(Group::cards)
          .thenComparing(group -> group.links().stream().noneMatch(Link::isBond))
          .thenComparingLong(group -> Link.liveSpeed(group.links()).orElse(group.capability()));

  private record Group(Fabric fabric, long capability, int cards, List<Link> links) {}

  final boolean nearGpus;

  /** The adapters that outrank every device, and so are the rails. */
  final List<PciFunction> deviceless;

  private final Function<Link, Object> kind;
  private final ImmutableListMultimap<Object, Link> byKind;
  private final Map<Object, Long> capabilities = new HashMap<>();
  private final List<Group> chosen;
  private final List<Link> members;
  private final Set<Object> chosenKinds = new HashSet<>();
  private final Set<PortId> replacements = new HashSet<>();

  /**
   * Chooses among links.
   *
   * @param portless adapters that may be rails too, though they show no port to go by
   */
  RailClass(List<Link> links, List<PciFunction> portless, RailClues clues) {
    kind = kinds(links);
    byKind = Multimaps.index(links, kind::apply);
    // A pod's rails are the best of what it was given.
    List<Link> given = links.stream().filter(link -> link.obstacle() != Obstacle.NO_NODE).toList();
    List<Link> open = given.isEmpty() ? links : given;
    nearGpus = open.stream().anyMatch(link -> link.device().besideGpu());
    List<Group> best = choose(groups(open.stream().filter(this::isPlaced).toList()));
    deviceless =
        Link.groups(portless, pci -> List.of(Chips.of(pci), clues.isBesideGpu(pci))).stream()
            .filter(alike -> outrank(alike, clues.isBesideGpu(alike.get(0)), best))
            .flatMap(List::stream)
            .toList();
    chosen = deviceless.isEmpty() ? best : List.of();
    members = chosen.stream().flatMap(group -> group.links().stream()).toList();
    members.forEach(link -> chosenKinds.add(kind.apply(link)));
    if (!chosen.isEmpty()) {
      findReplacements(links, portless, clues);
    }
  }

  /** Returns whether adapters that show no port are the rails, rather than the best that do. */
  private boolean outrank(List<PciFunction> alike, boolean near, List<Group> best) {
    Optional<Integer> chip = Chips.of(alike.get(0));
    long rate = Chips.topRate(chip);
    int cards = count(alike, pci -> pci.address().slot());
    int others = best.stream().mapToInt(Group::cards).sum();
    long otherRate = best.stream().mapToLong(Group::capability).max().orElse(0);
    boolean sameChip =
        best.stream()
            .flatMap(group -> group.links().stream())
            .anyMatch(link -> Chips.of(link.device()).equals(chip));
    if (near != nearGpus) {
      return near && (sameChip || rate >= Math.max(1, otherRate)) && cards >= Math.min(2, others);
    }
    // Away from the GPUs it takes more, above all for makers whose cards often run without RDMA.
    boolean mellanox = alike.get(0).vendorId().orElse(0) == Chips.MELLANOX;
    int least = near ? others : mellanox ? others + 1 : OUTNUMBERS * Math.max(1, others);
    return !sameChip && rate >= Math.max(1, otherRate) && cards >= least;
  }

  /** A partial copy of sysfs shows no model, and then only its rate sets an Ethernet port apart. */
  private static Function<Link, Object> kinds(List<Link> links) {
    Predicate<Link> nameless = link -> link.model().isEmpty() && !link.fabric().isForClusters();
    long fastest = Link.liveSpeed(links.stream().filter(nameless).toList()).orElse(0);
    Predicate<Link> slower =
        nameless.and(link -> Link.liveSpeed(List.of(link)).orElse(fastest) < fastest);
    return link -> List.of(link.fabric(), link.isBond(), link.model(), slower.test(link));
  }

  private boolean isPlaced(Link link) {
    return !nearGpus || link.device().besideGpu();
  }

  private List<Group> groups(List<Link> links) {
    List<Group> groups = new ArrayList<>();
    long best = links.stream().mapToLong(this::capability).max().orElse(0);
    for (List<Link> alike : Link.groups(links, kind)) {
      Link any = alike.get(0);
      long known = capability(any);
      int cards = count(alike, Link::card);
      // Doubt is not health: dead adapters of an unknown model may well be the fastest.
      long capability = known == 0 && (any.fabric().isForClusters() || cards > 1) ? best : known;
      groups.add(new Group(any.fabric(), capability, cards, alike));
    }
    return groups;
  }

  private static <T> int count(Collection<T> items, Function<T, Object> key) {
    return (int) items.stream().map(key).distinct().count();
  }

  /** Returns what a port of a link's class can do, or 0 if nothing tells. */
  private long capability(Link link) {
    return capabilities.computeIfAbsent(kind.apply(link), key -> Chips.capability(byKind.get(key)));
  }

  private static List<Group> choose(List<Group> groups) {
    if (groups.isEmpty()) {
      return groups;
    }
    Group fastest = Collections.max(groups, RANK);
    List<Group> many =
        groups.stream()
            .filter(group -> group.cards() >= OUTNUMBERS * fastest.cards())
            .filter(group -> 2 * group.capability() >= fastest.capability())
            .toList();
    Group best = many.isEmpty() ? fastest : Collections.max(many, RANK);
    return groups.stream()
        .filter(group -> RANK.compare(group, best) == 0 || isSecondSource(group, best))
        .toList();
  }

  /** Boards of one chip from two sellers are one class, where there are nearly as many of each. */
  private static boolean isSecondSource(Group group, Group best) {
    Link one = group.links().get(0);
    Link other = best.links().get(0);
    return 2 * group.cards() > best.cards()
        && group.fabric() == best.fabric()
        && group.capability() == best.capability()
        && one.isBond() == other.isBond()
        && Chips.of(one.device()).isPresent()
        && Chips.of(one.device()).equals(Chips.of(other.device()))
        && Link.liveSpeed(group.links()).orElse(Long.MAX_VALUE)
            >= Link.liveSpeed(best.links()).orElse(0);
  }

  /**
   * A card of another class is a rail if it is as capable and fills a gap: on a GPU's switch or,
   * where position tells nothing, in a set of one card for each GPU.
   */
  private void findReplacements(List<Link> links, List<PciFunction> portless, RailClues clues) {
    Link rail = chosen.get(0).links().get(0);
    Function<Optional<PciAddress>, Object> place = at -> nearGpus ? at : "anywhere";
    SetMultimap<Object, Object> cards = HashMultimap.create();
    links.stream()
        .filter(this::isOfTheClass)
        .forEach(each -> cards.put(place.apply(each.pcieSwitch()), each.card()));
    int most = cards.asMap().values().stream().mapToInt(Collection::size).max().orElse(0);
    int room = nearGpus ? most : most >= 4 && clues.gpus().size() == most + 1 ? most + 1 : 0;
    portless.stream()
        .filter(pci -> Chips.of(pci).equals(Chips.of(rail.device())))
        .forEach(pci -> cards.put(place.apply(pci.pcieSwitch()), pci.address().slot()));
    for (Link link : links) {
      Set<Object> there = cards.get(place.apply(link.pcieSwitch()));
      if (isPlaced(link)
          && !isOfTheClass(link)
          && canStandIn(link, rail)
          && (there.size() < room || there.contains(link.card()))) {
        there.add(link.card());
        replacements.add(link.id());
      }
    }
  }

  /** A rail's own board that came up in another mode, or without its bond, is a dead rail. */
  private boolean canStandIn(Link link, Link rail) {
    return (link.fabric() == rail.fabric()
            && link.isBond() == rail.isBond()
            && capability(link) >= capability(rail)
            && sockets(link) == sockets(rail))
        || (!link.hasSignal() && link.model().isPresent() && link.model().equals(rail.model()));
  }

  private int sockets(Link link) {
    return count(byKind.get(kind.apply(link)), Link::socket);
  }

  private boolean isOfTheClass(Link link) {
    return isPlaced(link) && chosenKinds.contains(kind.apply(link));
  }

  /** Returns whether a link is a rail, or may be one by all that could be read of it. */
  boolean includes(Link link) {
    return isOfTheClass(link) || replacements.contains(link.id()) || isUnreadTwin(link);
  }

  private boolean isUnreadTwin(Link link) {
    return (link.fabric() == Fabric.UNKNOWN && link.model().isEmpty())
        || ((isPlaced(link) || link.model().isEmpty())
            && members.stream().anyMatch(rail -> mayBeAlike(link, rail)));
  }

  private static boolean mayBeAlike(Link link, Link rail) {
    boolean unreadBoard =
        link.device().boardId().isEmpty()
            && rail.device().boardId().isPresent()
            && Chips.of(link.device()).equals(Chips.of(rail.device()));
    boolean unreadModel =
        unreadBoard || (link.device().model().isEmpty() && rail.device().model().isPresent());
    return link.fabric() == Fabric.UNKNOWN
        ? unreadModel || link.model().equals(rail.model())
        : unreadModel && link.fabric() == rail.fabric() && link.port().role() == rail.port().role();
  }

  /** Returns the links that a link should be as fast as. */
  List<Link> peers(Link link) {
    return replacements.contains(link.id()) || isOfTheClass(link)
        ? members
        : byKind.get(kind.apply(link));
  }

  Fabric fabric() {
    return chosen.isEmpty() ? Fabric.UNKNOWN : chosen.get(0).fabric();
  }

  /** Returns why a link is a rail, or is none. */
  String reason(Link link) {
    if (isOfTheClass(link)) {
      return nearGpus
          ? "it is of the fastest class of adapter that shares a PCIe switch with a GPU"
          : "it is of the fastest class of adapter";
    } else if (includes(link)) {
      return isUnreadTwin(link)
          ? "it may be of the rails' class"
          : "it fills a gap among the rails";
    } else if (chosen.isEmpty()) {
      return "the rails are adapters that have no RDMA device, or could not be read";
    } else if (!isPlaced(link)) {
      return "it shares no PCIe switch with a GPU, as the rails do";
    } else if (link.fabric() != fabric()) {
      return "it is on " + link.fabric().words + ", and the rails on " + fabric().words;
    }
    return link.isBond() && members.stream().noneMatch(Link::isBond)
        ? "it is a bond, and the rails are not"
        : "it is of another model than the rails, which are faster or more";
  }
}
