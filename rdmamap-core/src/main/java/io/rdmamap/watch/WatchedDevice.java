package io.rdmamap.watch;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.device.NetdevTies;
import io.rdmamap.internal.value.DeviceBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a watcher remembers of one device. */
final class WatchedDevice {
  /** The kernel updates GIDs in the background, a moment after the cause was pushed or seen. */
  private static final int FOLLOW_UPS = 2;

  private RdmaDevice known;
  private List<Problem> problems;

  /** As last read in full, so unknown where that failed. */
  private Map<Integer, PortState> states;

  /** Of the ports that have been active at every look since the count. */
  private final Map<Integer, Losses> losses = new HashMap<>();

  private NetdevTies ties = NetdevTies.NONE;
  private boolean owesRead;
  private int followUps = FOLLOW_UPS;

  WatchedDevice(RdmaDevice device, List<Problem> problems) {
    this.known = device;
    this.problems = problems;
    this.states = statesOf(device);
  }

  /** Returns what tells lists of problems apart. The wording of one cause may vary. */
  static Set<?> causes(List<Problem> problems) {
    return problems.stream()
        .map(problem -> List.of(problem.path(), problem.kind()))
        .collect(toImmutableSet());
  }

  private static Map<Integer, PortState> statesOf(RdmaDevice device) {
    return device.ports().stream().collect(toImmutableMap(RdmaPort::number, RdmaPort::state));
  }

  /** Takes in a pulse that shows nothing new, or returns false to have the device read in full. */
  boolean accepts(@Nullable Pulse pulse) {
    if (pulse == null
        || !pulse.states().equals(states)
        || states.keySet().stream().anyMatch(port -> isActive(port) && lostLink(port, pulse))) {
      return false;
    }
    states.keySet().stream().filter(this::isActive).forEach(port -> takeCount(port, pulse));
    return true;
  }

  /** Takes in a full read, and the pulse from just before it. */
  List<InventoryChange> update(RdmaDevice now, List<Problem> unread, @Nullable Pulse pulse) {
    RdmaDevice later = LastKnown.of(known, now, unread);
    List<InventoryChange> changes = new ArrayList<>(become(later));
    states = statesOf(now);
    for (RdmaPort port : later.ports()) {
      if (!port.isActive()) {
        losses.remove(port.number());
      } else if (pulse != null && isActive(port.number())) {
        boolean seenDown = PortState.DOWN.equals(pulse.states().get(port.number()));
        if (losses.containsKey(port.number()) && (seenDown || lostLink(port.number(), pulse))) {
          changes.add(
              new InventoryChange(
                  InventoryChange.Kind.LINK_FLAPPED,
                  Optional.of(later),
                  Optional.of(later),
                  Optional.of(port),
                  Optional.of(port),
                  Optional.empty(),
                  Optional.empty()));
        }
        if (seenDown) {
          losses.remove(port.number()); // Its count may not have been read, or have risen since.
        }
        takeCount(port.number(), pulse);
      }
    }
    if (!changes.isEmpty() || !causes(unread).equals(causes(problems))) {
      unsettle();
    }
    problems = unread;
    owesRead = false;
    return changes;
  }

  /** Takes in the name of a device that could not be read, since another may take its old one. */
  List<InventoryChange> rename(String name) {
    owesRead = true;
    return become(known.withName(name));
  }

  /** Compares without the problems, so that a listener also hears of what is first read late. */
  private List<InventoryChange> become(RdmaDevice later) {
    if (known.pciFunction().isEmpty()) {
      // The folder is the same, so a place that was unread does not make this another device.
      known =
          DeviceBuilder.from(known)
              .pciFunction(later.pciFunction().orElse(null))
              .auxiliaryId(later.auxiliaryId().orElse(null))
              .build();
    }
    Inventory before = asInventory();
    known = later;
    return InventoryChange.between(before, asInventory());
  }

  private boolean isActive(int port) {
    return PortState.ACTIVE.equals(states.get(port));
  }

  private boolean lostLink(int port, Pulse pulse) {
    Losses before = losses.get(port);
    Losses now = pulse.losses().get(port);
    return before != null && now != null && now.isMoreThan(before);
  }

  private void takeCount(int port, Pulse pulse) {
    losses.computeIfPresent(port, (number, old) -> pulse.losses().getOrDefault(number, old));
  }

  /**
   * Notes the netdevs of a device that was just read. Returns whether a port needs a first count,
   * to be given to {@link #countFrom}.
   */
  boolean attach(NetdevTies.Reader netdevs) {
    ties = netdevs.of(known);
    boolean uncounted = false;
    for (RdmaPort port : known.ports()) {
      if (isActive(port.number())) {
        String netdev = netdevs.carrier(port);
        Losses old = losses.get(port.number());
        if (old == null || !Objects.equals(old.netdev(), netdev)) {
          losses.put(port.number(), Losses.unread(port.linkLayer(), netdev));
          uncounted = true;
        }
      }
    }
    return uncounted;
  }

  /** Leaves alone the ports that have a count, whose news is for the next turn. */
  void countFrom(Pulse pulse) {
    losses.replaceAll(
        (port, old) -> old.counter() == null ? pulse.losses().getOrDefault(port, old) : old);
  }

  Map<Integer, Losses> losses() {
    return Map.copyOf(losses);
  }

  boolean isTiedTo(NetdevTies pushed) {
    return ties.overlaps(pushed);
  }

  void unsettle() {
    followUps = FOLLOW_UPS;
  }

  void settle() {
    followUps = 0;
  }

  /** Returns whether the last full read came to nothing, and so is still owed. */
  boolean isUnread() {
    return owesRead;
  }

  boolean isUnsettled() {
    return followUps > 0;
  }

  /** Returns whether a follow-up is owed, and counts it as done. */
  boolean takeFollowUp() {
    boolean owed = isUnsettled();
    followUps = Math.max(0, followUps - 1);
    return owed;
  }

  String name() {
    return known.name();
  }

  RdmaDevice device() {
    return known;
  }

  List<Problem> problems() {
    List<Problem> all = new ArrayList<>(problems);
    losses.forEach((port, count) -> known.port(port).flatMap(count::blindness).ifPresent(all::add));
    return all;
  }

  Inventory asInventory() {
    return Inventory.of(List.of(known), List.of());
  }
}
