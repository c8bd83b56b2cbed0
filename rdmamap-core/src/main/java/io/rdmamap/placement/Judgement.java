package io.rdmamap.placement;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.rails.RailClues;
import io.rdmamap.internal.text.Gigabits;
import io.rdmamap.placement.Link.Fabric;
import io.rdmamap.placement.PortUse.Obstacle;
import io.rdmamap.placement.PortUse.Purpose;
import io.rdmamap.placement.PortUse.State;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each link of a host its purpose and its state. It is the working of one {@link Rails}. */
final class Judgement {
  private static final long LEAST_FOR_STORAGE = 40 * Chips.GIGABIT;

  private final Inventory inventory;
  private final Expectation expected;
  private final RailClues clues;
  private final RailClass railClass;
  private final Map<PortId, String> reasons = new HashMap<>();
  private final Map<PortId, Link> rails = new LinkedHashMap<>();
  private final IdentityHashMap<List<Link>, Long> usualSpeeds = new IdentityHashMap<>();
  private final boolean anyAddress;
  final SortedMap<PciAddress, String> lost;

  /** The most rails that one GPU's switch counts for. */
  private final int share;

  Judgement(
      Inventory inventory,
      DeviceFilter filter,
      Expectation expected,
      RailClues clues,
      List<Link> links) {
    this.inventory = inventory;
    this.expected = expected;
    this.clues = clues;
    Map<PortId, String> otherSockets = OtherSockets.of(links, clues.carriedTraffic());
    RailClues bus = mayMeanLostRails(filter) ? clues : RailClues.NONE;
    this.railClass =
        new RailClass(
            links.stream().filter(link -> !otherSockets.containsKey(link.id())).toList(),
            portless(filter, bus),
            bus);
    links.forEach(link -> sort(link, filter, otherSockets.get(link.id())));
    LostRails search = new LostRails(links, rails.values(), railClass, bus);
    this.lost = search.reasons;
    this.share = share(search.switches);
    this.anyAddress = rails.values().stream().anyMatch(link -> link.obstacle() == null);
    expected.count().ifPresent(this::dropSpares);
  }

  /**
   * A device's name goes with it. So a list of names is taken to mean a lost rail if one of its
   * names is missing, or if it has only prefixes and they match every adapter that there is.
   */
  private boolean mayMeanLostRails(DeviceFilter filter) {
    if (filter.includesDevice("") || !filter.names().isEmpty()) {
      return filter.includesDevice("")
          || filter.names().stream().anyMatch(name -> inventory.device(name).isEmpty());
    }
    Set<PciAddress> kept = addresses(filter, device -> true);
    return clues.otherAdapters().stream().allMatch(pci -> kept.contains(pci.address()));
  }

  /** Returns the adapters that may be rails, though they show no port that could be read. */
  private List<PciFunction> portless(DeviceFilter filter, RailClues bus) {
    Predicate<RdmaPort> blank = port -> port.linkLayer().equals(LinkLayer.UNKNOWN);
    Predicate<RdmaDevice> isUnread =
        device ->
            device.ports().isEmpty()
                || (device.model().isEmpty() && device.ports().stream().allMatch(blank));
    Set<PciAddress> unread = addresses(filter, isUnread);
    return Stream.concat(
            bus.bareAdapters().stream().filter(pci -> !filter.selectsByLink()),
            bus.otherAdapters().stream().filter(pci -> unread.contains(pci.address())))
        .toList();
  }

  private Set<PciAddress> addresses(DeviceFilter filter, Predicate<RdmaDevice> which) {
    return inventory.devices().stream()
        .filter(device -> filter.includesDevice(device.name()) && which.test(device))
        .flatMap(device -> device.pciAddress().stream())
        .collect(toSet());
  }

  /** Rule 1, what is declared wins; and where nothing is, rule 2, the class decides. */
  private void sort(Link link, DeviceFilter filter, @Nullable String otherSocket) {
    Set<PortId> declared = expected.namedRails();
    boolean rail = true;
    String reason;
    if (!declared.isEmpty()) {
      rail = declared.contains(link.id()) || declared.contains(link.port().id());
      reason = rail ? "it is expected by name" : "it is not among the ports that are expected";
    } else if (otherSocket != null) {
      rail = false;
      reason = otherSocket;
    } else if (filter.namesDeviceOf(link.id())) {
      reason = "the filter names it";
    } else if (filter.selectsByRate()
        && expected.count().isEmpty()
        && link.fabric() == railClass.fabric()) {
      reason = "it is as fast as the filter asks";
    } else {
      rail = railClass.includes(link);
      reason = railClass.reason(link);
    }
    reasons.put(link.id(), reason);
    if (rail) {
      rails.put(link.id(), link);
    }
  }

  /** Whoever declares a number of rails, and has it, has said that the others are not needed. */
  private void dropSpares(int count) {
    for (Set<State> good : List.of(EnumSet.of(State.SOUND), counting())) {
      if (count(good) >= count) {
        for (Link spare :
            rails.values().stream().filter(link -> !good.contains(state(link))).toList()) {
          rails.remove(spare.id());
          reasons.put(spare.id(), "the expected number of rails is there without it");
        }
        return;
      }
    }
  }

  /** Returns the states in which a rail counts towards what is expected. */
  Set<State> counting() {
    Set<State> states = EnumSet.of(State.SOUND);
    if (expected.count().isEmpty()) {
      states.addAll(List.of(State.SLOW, State.LINK_LOCAL));
    } else if (expected.rate().isEmpty()) {
      states.add(State.SLOW);
    }
    return states;
  }

  /** Extra cards on one GPU's switch do not make up for a rail on another's, dead or lost. */
  private int share(List<Optional<PciAddress>> ofLostRails) {
    Multiset<Optional<PciAddress>> built = HashMultiset.create(ofLostRails);
    rails.values().forEach(link -> built.add(link.pcieSwitch()));
    int[] sizes = built.entrySet().stream().mapToInt(Multiset.Entry::getCount).toArray();
    int wanted = Math.min(expected.count().orElse(built.size()), built.size());
    return !railClass.nearGpus
        ? built.size()
        : IntStream.iterate(IntStream.of(sizes).min().orElse(0), most -> most + 1)
            .filter(most -> IntStream.of(sizes).map(size -> Math.min(size, most)).sum() >= wanted)
            .findFirst()
            .orElseThrow();
  }

  int count(Set<State> states) {
    Multiset<Optional<PciAddress>> bySwitch = HashMultiset.create();
    rails.values().stream()
        .filter(link -> states.contains(state(link)))
        .forEach(link -> bySwitch.add(link.pcieSwitch()));
    return bySwitch.entrySet().stream().mapToInt(on -> Math.min(on.getCount(), share)).sum();
  }

  Collection<Link> rails() {
    return rails.values();
  }

  PortUse use(Link link) {
    return use(link, purpose(link), requireNonNull(reasons.get(link.id())));
  }

  PortUse use(Link link, Purpose purpose, String why) {
    State state = state(link);
    Obstacle obstacle = obstacle(link);
    String reason = why;
    if (link.port().state().equals(PortState.UNKNOWN)) {
      reason += "; its state could not be read";
    } else if (obstacle != null && purpose != Purpose.SHARED && purpose != Purpose.INTERNAL) {
      reason += "; " + obstacle.words();
    } else if (state == State.SLOW && purpose == Purpose.RAIL) {
      reason += "; it runs below " + Gigabits.format(expected.rate().orElse(usualSpeed(link)));
    }
    return PortUse.of(link.id(), purpose, state, obstacle, reason);
  }

  private Purpose purpose(Link link) {
    // A bond was set up to be used, so declaring the rails does not make it spare.
    boolean wasInUse =
        clues.carriedTraffic().contains(link.port().id())
            && link.obstacle() != Obstacle.NO_NODE
            && (link.isBond() || !expected.declaresRails());
    if (rails.containsKey(link.id())) {
      return Purpose.RAIL;
    } else if (link.obstacle() != null && !wasInUse) {
      return Purpose.UNUSED;
    }
    long speed = link.hasSignal() ? link.speed() : Chips.topRate(Chips.of(link.device()));
    return Math.max(speed, link.speed()) >= LEAST_FOR_STORAGE
        ? Purpose.STORAGE
        : Purpose.MANAGEMENT;
  }

  /** Link-local GIDs do reach the same link, so they serve where no rail has anything better. */
  private @Nullable Obstacle obstacle(Link link) {
    boolean waived =
        link.obstacle() == Obstacle.NO_ADDRESS && !anyAddress && rails.containsKey(link.id());
    return waived ? null : link.obstacle();
  }

  /** Rule 3, doubt is not health: a link is sound only if nothing is against it or unread. */
  private State state(Link link) {
    Obstacle obstacle = obstacle(link);
    if (isUnread(link)) {
      return State.UNKNOWN;
    } else if (obstacle == Obstacle.NO_NODE) {
      return State.NOT_GIVEN;
    } else if (obstacle != null && !(obstacle == Obstacle.NO_GID && isUplink(link))) {
      return State.DEAD;
    } else if (link.obstacle() == Obstacle.NO_ADDRESS && !lendsVfs(link)) {
      return State.LINK_LOCAL;
    } else if (expected.rate().isEmpty()) {
      return link.speed() > 0 && link.speed() < usualSpeed(link) ? State.SLOW : State.SOUND;
    } else if (link.fabric() == Fabric.EFA) {
      return State.SOUND; // It reports one rate whatever it has.
    }
    OptionalLong capacity = link.port().capacity();
    return capacity.isEmpty()
        ? State.UNKNOWN
        : capacity.getAsLong() < expected.rate().getAsLong() ? State.SLOW : State.SOUND;
  }

  private boolean isUnread(Link link) {
    Obstacle obstacle = link.obstacle();
    boolean byNodes = obstacle == Obstacle.NO_NODE || obstacle == Obstacle.NO_VERBS;
    boolean byGids =
        obstacle == null
            ? link.fabric() == Fabric.ROCE && link.way().gids().isEmpty()
            : obstacle == Obstacle.NO_GID || obstacle == Obstacle.NO_ADDRESS;
    return link.port().state().equals(PortState.UNKNOWN)
        || link.way().state().equals(PortState.UNKNOWN)
        || (byNodes && inventory.lacks(link.id(), Aspect.CHAR_DEVICES))
        || (byGids && !isUplink(link) && inventory.lacks(link.id(), Aspect.GIDS));
  }

  /** An uplink is a sound link while its VFs are with guests. */
  private static boolean isUplink(Link link) {
    return link.way().role() == PortRole.UPLINK;
  }

  /** Such a function needs no address, since its VFs get theirs in the pods that take them. */
  private static boolean lendsVfs(Link link) {
    return link.device().pciFunction().filter(pci -> !pci.virtualFunctions().isEmpty()).isPresent();
  }

  /** Returns the best rate among the rails of a rail's class, or 0 for any other port. */
  long usualSpeed(Link link) {
    Predicate<Link> isRail = peer -> rails.containsKey(peer.id());
    return !isRail.test(link)
        ? 0
        : usualSpeeds.computeIfAbsent(
            railClass.peers(link),
            peers -> Link.liveSpeed(peers.stream().filter(isRail).toList()).orElse(0));
  }
}
