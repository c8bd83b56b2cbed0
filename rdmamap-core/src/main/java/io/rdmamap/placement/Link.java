package io.rdmamap.placement;

import com.google.common.collect.Multimaps;
import io.rdmamap.device.Bond;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PortUse.Obstacle;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One way out of the host.
 *
 * @param device the device that owns the link
 * @param port that device's port
 * @param way the port through which a job reaches the link: the same one, or a VF's
 * @param obstacle what keeps a job from doing so
 */
record Link(RdmaDevice device, RdmaPort port, RdmaPort way, @Nullable Obstacle obstacle) {
  /** Ports of different fabrics cannot talk. Where all else is equal, the first is the job's. */
  enum Fabric {
    INFINIBAND("InfiniBand"),
    OMNI_PATH("Omni-Path"),
    EFA("EFA"),
    ROCE("RoCE"),
    IWARP("iWARP"),
    UNKNOWN("an unknown link layer");

    final String words;

    Fabric(String words) {
      this.words = words;
    }

    static Fabric of(RdmaDevice device, RdmaPort port) {
      if (device.nodeType().equals(NodeType.RNIC)) {
        return IWARP;
      } else if (port.linkLayer().equals(LinkLayer.INFINIBAND)) {
        return device.driver().equals(Optional.of("hfi1")) ? OMNI_PATH : INFINIBAND;
      } else if (port.linkLayer().equals(LinkLayer.ETHERNET)) {
        return ROCE;
      }
      return port.linkLayer().equals(LinkLayer.UNSPECIFIED) ? EFA : UNKNOWN;
    }

    /** Nobody manages a host over these, so even a slow or dead one is there for jobs. */
    boolean isForClusters() {
      return this == INFINIBAND || this == OMNI_PATH;
    }
  }

  PortId id() {
    return way.id();
  }

  Fabric fabric() {
    return Fabric.of(device, port);
  }

  Link with(@Nullable Obstacle other) {
    return new Link(device, port, way, other);
  }

  /** Returns whether the cable is up, so that the rate is real, subnet manager or not. */
  boolean hasSignal() {
    return isUp(port) || port.physicalState().equals(PhysicalState.LINK_UP);
  }

  static boolean isUp(RdmaPort port) {
    return port.isActive() || port.state().equals(PortState.ACTIVE_DEFER);
  }

  /** Returns the rate of one cable as its port reports it, or 0 if there is none to go by. */
  long speed() {
    if (port.role() == PortRole.SOFTWARE) {
      return 1;
    } else if (fabric() == Fabric.EFA) {
      return 100 * Chips.GIGABIT; // The least that any EFA has.
    }
    long rate = port.rate().map(LinkRate::bitsPerSecond).orElse(0L);
    // Without a link, drivers make up a rate of 40 Gb/s at most, or keep the last.
    if (!hasSignal() && rate <= 40 * Chips.GIGABIT) {
      return 0;
    }
    // A driver may report a bond's sum.
    return members().stream()
        .flatMapToLong(member -> member.bitsPerSecond().stream())
        .filter(speed -> speed < rate)
        .max()
        .orElse(hasSignal() ? rate : rate / cables());
  }

  /** Returns the best rate among the links that are up. */
  static OptionalLong liveSpeed(Collection<Link> links) {
    return links.stream().filter(Link::hasSignal).mapToLong(Link::speed).filter(s -> s > 0).max();
  }

  /** Groups links or adapters by a key, in the order in which they come. */
  static <T> Collection<List<T>> groups(List<T> items, Function<T, Object> key) {
    return Multimaps.asMap(Multimaps.index(items, key::apply)).values();
  }

  boolean isBond() {
    return port.role() != PortRole.SOFTWARE
        && port.role().carriesWholeBond()
        && port.bond().isPresent();
  }

  private List<Bond.Member> members() {
    return isBond() ? port.bond().orElseThrow().members() : List.of();
  }

  int cables() {
    return Math.max(1, members().size());
  }

  /** Returns what the adapter is, as closely as the host says. */
  Optional<String> model() {
    return device.model().or(device::hcaType);
  }

  /** Returns the physical function that the link is on. */
  Optional<PciAddress> function() {
    return device.pciFunction().flatMap(PciFunction::physicalFunction).or(device::pciAddress);
  }

  Optional<PciAddress> pcieSwitch() {
    return device.pciFunction().flatMap(PciFunction::pcieSwitch);
  }

  Object card() {
    return function().<Object>map(PciAddress::slot).orElse(device.name());
  }

  /** Returns which of its card's sockets this is. */
  Object socket() {
    return List.of(function().map(PciAddress::function).orElse(0), port.number());
  }
}
