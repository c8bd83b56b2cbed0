package io.rdmamap.health;

import com.google.common.collect.Multimaps;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.board.Boards;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.PortUse.Obstacle;
import io.rdmamap.placement.PortUse.Purpose;
import io.rdmamap.placement.Rails;
import io.rdmamap.settings.PciSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Holds the links of a host against the number that is expected. Rails come first: other links
 * count only towards what is asked beyond them, and so never make up for one.
 */
final class PortCount {
  private final Inventory inventory;
  private final List<RdmaPort> ports;
  private final Rails rails;
  private final OptionalLong rate;
  private final int wanted;
  private final Set<PortId> counted;
  private final Optional<String> whyRailsSeemMissing;
  private final int fromOthers;
  private final boolean lacksPorts;

  PortCount(Inspection inspection, int wanted) {
    this.inventory = inspection.evidence().inventory();
    this.ports = inspection.portsInScope();
    this.rails = inspection.rails();
    this.rate = inspection.expected().bitsPerSecond();
    this.wanted = wanted;
    this.lacksPorts = inventory.lacksPorts(inspection.expected().scope());
    List<PciSettings> bus = SettingsRule.settingsIn(inspection.evidence()).pciFunctions();
    long gpus = bus.stream().filter(each -> each.kind() == PciSettings.Kind.GPU).count();
    this.counted = countedRails(inspection, gpus);
    this.whyRailsSeemMissing =
        counted.isEmpty() || counted.size() >= wanted
            ? Optional.empty()
            : unboundTwin(bus).or(() -> unevenGpus(gpus));
    this.fromOthers = whyRailsSeemMissing.isPresent() ? 0 : Math.max(0, wanted - counted.size());
  }

  /** Storage can be as fast as the rails. A board of which each GPU has one is not for storage. */
  private Set<PortId> countedRails(Inspection inspection, long gpus) {
    List<PortId> all = rails.all();
    return Set.copyOf(
        Multimaps.index(all, id -> inspection.board(device(id))).asMap().entrySet().stream()
            .filter(board -> board.getKey().isPresent() && board.getValue().size() == wanted)
            .filter(board -> wanted >= 4 && wanted == gpus && 2 * wanted > all.size())
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(all));
  }

  /** Finds an adapter like a rail's whose driver gave up. */
  private Optional<String> unboundTwin(List<PciSettings> bus) {
    Set<Object> chips =
        counted.stream()
            .flatMap(id -> device(id).pciFunction().stream())
            .filter(function -> function.driver().isPresent() && function.deviceId().isPresent())
            .map(PortCount::chip)
            .collect(Collectors.toSet());
    return bus.stream()
        .filter(each -> each.kind() == PciSettings.Kind.ADAPTER_WITHOUT_DEVICE)
        .map(PciSettings::function)
        .filter(function -> function.driver().isEmpty() && chips.contains(chip(function)))
        .findFirst()
        .map(function -> function.address() + " has no driver");
  }

  private static Object chip(PciFunction function) {
    return List.of(function.vendorId(), function.deviceId());
  }

  /**
   * An adapter that fell off the bus leaves no trace but its GPU, or takes that with it. Rails come
   * in powers of two, and nobody builds a host with seven GPUs.
   */
  private Optional<String> unevenGpus(long gpus) {
    long built = gpus == 7 ? 8 : gpus;
    return Boards.isWholeSet(wanted) && built % wanted == 0 && built % counted.size() != 0
        ? Optional.of("there are " + counted.size() + " for " + gpus + " GPUs")
        : Optional.empty();
  }

  private RdmaDevice device(PortId port) {
    return inventory.device(port.device()).orElseThrow();
  }

  /** Returns why no other link may make up the number, although there are too few rails. */
  Optional<String> whyRailsSeemMissing() {
    return whyRailsSeemMissing;
  }

  private static boolean isOtherLink(PortUse use) {
    return use.purpose() == Purpose.STORAGE
        || use.purpose() == Purpose.MANAGEMENT
        || use.purpose() == Purpose.UNUSED;
  }

  /** Returns the number of links that are known to count. */
  long good() {
    return count(this::isGood);
  }

  /** Returns whether there may be enough, had everything been readable. */
  boolean mayBeEnough() {
    long unplaced = ports.stream().filter(this::mayBeAMissingRail).count();
    long missing = Math.max(0, wanted - counted.size());
    return lacksPorts
        || count(port -> isGood(port) || isUnread(port)) + Math.min(unplaced, missing) >= wanted;
  }

  /** Without its state a port shows no class, so only another link layer rules it out. */
  private boolean mayBeAMissingRail(RdmaPort port) {
    LinkLayer layer = port.linkLayer();
    return port.state().equals(PortState.UNKNOWN)
        && !isCandidate(port.id())
        && rails.use(port.id()).filter(PortCount::isOtherLink).isPresent()
        && (layer.equals(LinkLayer.UNKNOWN)
            || ports.stream().anyMatch(rail -> isRail(rail) && rail.linkLayer().equals(layer)));
  }

  boolean isEnough() {
    return good() >= wanted;
  }

  /** Returns whether a port would count if it were sound. */
  boolean isCandidate(PortId port) {
    return counted.contains(port)
        || (fromOthers > 0 && rails.use(port).filter(PortCount::isOtherLink).isPresent());
  }

  /** Returns the rails that do not count. */
  List<PortId> faultyRails() {
    return ports.stream().filter(port -> isRail(port) && !isGood(port)).map(RdmaPort::id).toList();
  }

  private long count(Predicate<RdmaPort> test) {
    List<RdmaPort> passed =
        ports.stream().filter(port -> isCandidate(port.id())).filter(test).toList();
    long good = passed.stream().filter(this::isRail).count();
    return good + Math.min(fromOthers, passed.size() - good);
  }

  private boolean isRail(RdmaPort port) {
    return counted.contains(port.id());
  }

  private boolean isGood(RdmaPort port) {
    Obstacle obstacle = rails.use(port.id()).flatMap(PortUse::obstacle).orElse(null);
    // An uplink is a sound link while its VFs are with guests.
    boolean usable =
        obstacle == null
            || (obstacle == Obstacle.NO_GID && port.role() == PortRole.UPLINK)
            || (obstacle == Obstacle.NO_ADDRESS && !isRail(port));
    return usable
        && (rate.isEmpty() || hasMadeUpRate(port) || port.capacity().orElse(0) >= rate.getAsLong());
  }

  private boolean isUnread(RdmaPort port) {
    if (port.state().equals(PortState.UNKNOWN)) {
      return true;
    }
    boolean hindered = rails.use(port.id()).flatMap(PortUse::obstacle).isPresent();
    return Inspection.isUp(port)
        && (hindered
            ? inventory.lacks(port.id(), Aspect.GIDS)
                || inventory.lacks(port.id(), Aspect.CHAR_DEVICES)
            : port.capacity().isEmpty());
  }

  static boolean hasMadeUpRate(RdmaPort port) {
    return port.linkLayer().equals(LinkLayer.UNSPECIFIED);
  }
}
