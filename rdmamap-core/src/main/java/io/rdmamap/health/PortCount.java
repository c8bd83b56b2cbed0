package io.rdmamap.health;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.PortUse.Obstacle;
import io.rdmamap.placement.PortUse.Purpose;
import io.rdmamap.placement.Rails;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;

/**
 * Holds the links of a host against the number that is expected. Rails come first: other links
 * count only towards what is asked beyond them, and so never make up for one.
 */
final class PortCount {
  /** A rail whose device has vanished leaves no trace among the ports, but its GPU is there. */
  static final Probe<Gpus> GPUS = Probe.of("GPUs", Gpus.class, PortCount::gpus).onlyAtTheLastLook();

  record Gpus(int count) {}

  private final Inventory inventory;
  private final List<RdmaPort> ports;
  private final Rails rails;
  private final OptionalLong rate;
  private final int wanted;
  private final int fromOthers;
  private final boolean lacksPorts;

  PortCount(Inspection inspection, int wanted) {
    this.inventory = inspection.evidence().inventory();
    this.ports = inspection.portsInScope();
    this.rails = inspection.rails();
    this.rate = inspection.expected().bitsPerSecond();
    this.wanted = wanted;
    this.lacksPorts = inventory.lacksPorts(inspection.expected().scope());
    int have = rails.all().size();
    int gpus = inspection.evidence().input(Gpus.class).map(Gpus::count).orElse(0);
    boolean railsAreMissing = gpus > 0 && have > 0 && gpus % wanted == 0 && gpus % have != 0;
    this.fromOthers = railsAreMissing ? 0 : Math.max(0, wanted - have);
  }

  /** The bus is searched only where another link could be taken for a rail. */
  private static Gpus gpus(RdmaHost host, Inventory inventory) {
    List<PortUse> uses = Rails.of(inventory.devices()).uses();
    return new Gpus(uses.stream().anyMatch(PortCount::isOtherLink) ? host.gpus().size() : 0);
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
    return lacksPorts || count(port -> isGood(port) || isUnread(port)) >= wanted;
  }

  boolean isEnough() {
    return good() >= wanted;
  }

  /** Returns whether a port would count if it were sound. */
  boolean isCandidate(PortId port) {
    return rails
        .use(port)
        .filter(use -> use.purpose() == Purpose.RAIL || (fromOthers > 0 && isOtherLink(use)))
        .isPresent();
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
    return rails.use(port.id()).filter(use -> use.purpose() == Purpose.RAIL).isPresent();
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
