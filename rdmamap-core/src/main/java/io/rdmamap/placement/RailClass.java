package io.rdmamap.placement;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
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
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the links that a host was built to run jobs on: the fastest class of the adapters beside a
 * GPU or, if there are none, of all. A class is one model on one fabric. Nothing here depends on
 * whether a link is up, so a fault cannot turn a rail into something else.
 */
final class RailClass {
  /** So many cards outrank a class that is up to twice as fast, which is then for storage. */
  private static final int OUTNUMBERS = 3;

  private static final Comparator<Group> RANK =
      Comparator.comparingLong(Group::capability)
          .thenComparing(Group::fabric, Comparator.reverseOrder())
          .thenComparingInt(Group::cards)
          .thenComparing(group -> group.links().stream().noneMatch(Link::isBond))
          .thenComparingLong(group -> liveSpeed(group.links()).orElse(group.capability()));

  /** A class, which has no links if none of its adapters has a device that could be read. */
  private record Group(
      Fabric fabric, long capability, int cards, List<Link> links, List<PciFunction> deviceless) {}

  private final Function<Link, Object> kind;
  private final ImmutableListMultimap<Object, Link> byKind;
  private final Map<Object, Long> capabilities = new HashMap<>();
  private final boolean byPosition;
  private final List<Group> chosen;
  private final Set<Object> chosenKinds = new HashSet<>();
  private final Set<PortId> replacements = new HashSet<>();

  /**
   * Chooses among links.
   *
   * @param deviceless adapters that may be rails too, though they show no port to go by
   */
  RailClass(List<Link> links, List<PciFunction> deviceless, RailClues clues) {
    kind = kinds(links);
    byKind = Multimaps.index(links, kind::apply);
    // A pod's rails are the best of what it was given.
    List<Link> open = narrowed(links, link -> link.obstacle() != Obstacle.NO_NODE);
    List<PciFunction> strangers = strangers(deviceless, links, clues);
    byPosition =
        open.stream().anyMatch(link -> link.device().besideGpu())
            || strangers.stream().anyMatch(clues::isBesideGpu);
    List<Group> groups = groups(open.stream().filter(this::isPlaced).toList());
    int cards = choose(groups).stream().mapToInt(Group::cards).sum();
    // Away from the GPUs it takes more to set aside the devices that there are.
    groups.addAll(
        groupsOf(
            strangers.stream().filter(pci -> !byPosition || clues.isBesideGpu(pci)).toList(),
            byPosition ? cards : cards + 1));
    chosen = choose(groups);
    chosen.forEach(group -> group.links().forEach(link -> chosenKinds.add(kind.apply(link))));
    if (byPosition) {
      findReplacements(links, deviceless);
    }
  }

  /** Returns those that pass a test, or all if none does. */
  private static <T> List<T> narrowed(List<T> all, Predicate<T> test) {
    return all.stream().anyMatch(test) ? all.stream().filter(test).toList() : all;
  }

  /** A partial copy of sysfs shows no model, and then only its rate sets an Ethernet port apart. */
  private static Function<Link, Object> kinds(List<Link> links) {
    long fastest =
        liveSpeed(
                links.stream()
                    .filter(link -> link.model().isEmpty() && !link.fabric().isForClusters())
                    .toList())
            .orElse(0);
    return link ->
        List.of(
            link.fabric(),
            link.isBond(),
            link.model(),
            link.model().isEmpty()
                && !link.fabric().isForClusters()
                && liveSpeed(List.of(link)).orElse(fastest) < fastest);
  }

  private static OptionalLong liveSpeed(Collection<Link> links) {
    return links.stream().filter(Link::hasSignal).mapToLong(Link::speed).filter(s -> s > 0).max();
  }

  /**
   * Returns the adapters of a chip of which no device shows. Away from the GPUs only Mellanox's
   * count, since other makers' are often run without RDMA.
   */
  private static List<PciFunction> strangers(
      List<PciFunction> deviceless, List<Link> links, RailClues clues) {
    Set<Optional<Integer>> seen =
        links.stream().map(link -> Chips.of(link.device())).collect(toSet());
    return deviceless.stream()
        .filter(pci -> !seen.contains(Chips.of(pci)) && Chips.topRate(Chips.of(pci)) > 0)
        .filter(pci -> clues.isBesideGpu(pci) || pci.vendorId().orElse(0) == Chips.MELLANOX)
        .toList();
  }

  private boolean isPlaced(Link link) {
    return !byPosition || link.device().besideGpu();
  }

  private List<Group> groups(List<Link> links) {
    List<Group> groups = new ArrayList<>();
    long best = links.stream().mapToLong(this::capability).max().orElse(0);
    for (List<Link> alike : Multimaps.asMap(Multimaps.index(links, kind::apply)).values()) {
      Link any = alike.get(0);
      long known = capability(any);
      // Doubt is not health: a dead cluster adapter of an unknown model may well be the fastest.
      long capability = known == 0 && any.fabric().isForClusters() ? best : known;
      groups.add(new Group(any.fabric(), capability, count(alike, Link::card), alike, List.of()));
    }
    return groups;
  }

  private static List<Group> groupsOf(List<PciFunction> strangers, int leastCards) {
    return Multimaps.asMap(Multimaps.index(strangers, Chips::of)).values().stream()
        .map(
            alike ->
                new Group(
                    Fabric.UNKNOWN,
                    Chips.topRate(Chips.of(alike.get(0))),
                    count(alike, pci -> pci.address().slot()),
                    List.of(),
                    alike))
        .filter(group -> group.cards() >= leastCards)
        .toList();
  }

  private static <T> int count(Collection<T> items, Function<T, Object> key) {
    return (int) items.stream().map(key).distinct().count();
  }

  /** Returns what a port of a link's class can do, or 0 if nothing tells. */
  private long capability(Link link) {
    return capabilities.computeIfAbsent(kind.apply(link), key -> capability(byKind.get(key)));
  }

  /** Cheaper boards of a chip have fewer PCIe lanes, or share them among more ports. */
  private static long capability(List<Link> alike) {
    RdmaDevice device = alike.get(0).device();
    long listed = Chips.topRate(Chips.of(device));
    long share =
        device
            .pciFunction()
            .flatMap(PciFunction::maximumLink)
            .map(pcie -> pcie.bitsPerSecond() / count(alike, Link::socket) / alike.get(0).cables())
            .orElse(listed);
    return Math.max(Math.min(listed, share), alike.stream().mapToLong(Link::speed).max().orElse(0));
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
    return groups.stream().filter(group -> RANK.compare(group, best) == 0).toList();
  }

  /** A card of another model is a rail if it is as capable and fills a gap on a GPU's switch. */
  private void findReplacements(List<Link> links, List<PciFunction> deviceless) {
    List<Link> rails = links.stream().filter(this::isOfTheClass).toList();
    if (rails.isEmpty()) {
      return;
    }
    Link rail = rails.get(0);
    SetMultimap<Optional<PciAddress>, Object> cards = HashMultimap.create();
    rails.forEach(each -> cards.put(each.pcieSwitch(), each.card()));
    int room = cards.asMap().values().stream().mapToInt(Collection::size).max().orElse(0);
    deviceless.stream()
        .filter(pci -> Chips.of(pci).equals(Chips.of(rail.device())))
        .forEach(pci -> cards.put(pci.pcieSwitch(), pci.address().slot()));
    for (Link link : links) {
      if (isPlaced(link)
          && !isOfTheClass(link)
          && link.fabric() == rail.fabric()
          && link.isBond() == rail.isBond()
          && capability(link) >= capability(rail)
          && sockets(link) == sockets(rail)
          && (cards.get(link.pcieSwitch()).size() < room
              || cards.containsEntry(link.pcieSwitch(), link.card()))) {
        cards.put(link.pcieSwitch(), link.card());
        replacements.add(link.id());
      }
    }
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
            && links().anyMatch(rail -> mayBeAlike(link, rail)));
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

  private Stream<Link> links() {
    return chosen.stream().flatMap(group -> group.links().stream());
  }

  /** Returns the links that a link should be as fast as. */
  List<Link> peers(Link link) {
    return replacements.contains(link.id()) ? links().toList() : byKind.get(kind.apply(link));
  }

  /** Returns the adapters that outrank every device, and so are the rails. */
  List<PciFunction> deviceless() {
    return chosen.stream().flatMap(group -> group.deviceless().stream()).toList();
  }

  boolean isByPosition() {
    return byPosition;
  }

  Fabric fabric() {
    return chosen.isEmpty() ? Fabric.UNKNOWN : chosen.get(0).fabric();
  }

  /** Returns why a link is a rail, or is none. */
  String reason(Link link) {
    if (isOfTheClass(link)) {
      return byPosition
          ? "it is of the fastest class of adapter that shares a PCIe switch with a GPU"
          : "it is of the fastest class of adapter";
    } else if (includes(link)) {
      return isUnreadTwin(link)
          ? "it may be of the rails' class"
          : "it takes a rail's place on a GPU's PCIe switch";
    } else if (!isPlaced(link)) {
      return "it shares no PCIe switch with a GPU, as the rails do";
    } else if (link.fabric() != fabric() && fabric() != Fabric.UNKNOWN) {
      return "it is on " + link.fabric().words + ", and the rails on " + fabric().words;
    }
    return link.isBond() && links().noneMatch(Link::isBond)
        ? "it is a bond, and the rails are not"
        : "it is of another model than the rails, which are faster or more";
  }
}
