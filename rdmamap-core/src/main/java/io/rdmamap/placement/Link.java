package io.rdmamap.placement;

import io.rdmamap.device.Bond;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PortUse.Obstacle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One way out of the host.
 *
 * @param device the device that owns the link
 * @param board the board of the set of adapters that it belongs to
 * @param port that device's port
 * @param way the port through which a job reaches the link: the same one, or a VF's
 * @param obstacle what keeps a job from doing so
 */
record Link(
    RdmaDevice device,
    Optional<String> board,
    RdmaPort port,
    RdmaPort way,
    @Nullable Obstacle obstacle) {
  static final long GIGABIT = 1_000_000_000;

  /** The most Gb/s of a port, by PCI vendor and device. Only a link that is down needs it. */
  private static final Map<Integer, Integer> TOP_RATES =
      Map.ofEntries(
          Map.entry(0x15b3_1003, 56), // ConnectX-3
          Map.entry(0x15b3_1007, 56),
          Map.entry(0x15b3_1011, 56), // Connect-IB
          Map.entry(0x15b3_1013, 100), // ConnectX-4
          Map.entry(0x15b3_1017, 100), // ConnectX-5
          Map.entry(0x15b3_1019, 100),
          Map.entry(0x15b3_101b, 200), // ConnectX-6
          Map.entry(0x15b3_101d, 100), // ConnectX-6 Dx
          Map.entry(0x15b3_1021, 400), // ConnectX-7
          Map.entry(0x15b3_1023, 800), // ConnectX-8
          Map.entry(0x15b3_a2dc, 400), // BlueField-3
          Map.entry(0x14e4_1750, 200), // Broadcom Thor
          Map.entry(0x14e4_1760, 400), // Thor 2
          Map.entry(0x8086_1592, 100), // E810-C
          Map.entry(0x8086_24f0, 100)); // Omni-Path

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
  }

  Fabric fabric() {
    return Fabric.of(device, port);
  }

  /** Nobody manages a host over these, so even a slow or dead one is there for jobs. */
  boolean isOnClusterFabric() {
    return fabric() == Fabric.INFINIBAND || fabric() == Fabric.OMNI_PATH;
  }

  /** Returns whether the cable is up, so that the rate is real, subnet manager or not. */
  boolean hasSignal() {
    return isUp(port) || port.physicalState().equals(PhysicalState.LINK_UP);
  }

  /** Returns whether nothing says if the cable is up or down. */
  boolean isUnread() {
    return port.state().equals(PortState.UNKNOWN)
        && port.physicalState().equals(PhysicalState.UNKNOWN);
  }

  static boolean isUp(RdmaPort port) {
    return port.isActive() || port.state().equals(PortState.ACTIVE_DEFER);
  }

  /** Returns whether it carries jobs, or would if a subnet manager ran. */
  boolean works() {
    return hasSignal() && (obstacle == null || obstacle == Obstacle.NOT_ACTIVE);
  }

  /** A broken InfiniBand link polls. On Ethernet every port without a link says Disabled. */
  boolean isSwitchedOff() {
    return isOnClusterFabric() && port.physicalState().equals(PhysicalState.DISABLED);
  }

  /** Returns the rate of one cable as its class goes, or 0 if it is not known. */
  long speed() {
    LinkRate rate = port.rate().orElse(null);
    if (port.role() == PortRole.SOFTWARE) {
      return 1;
    } else if (fabric() == Fabric.EFA) {
      return 100 * GIGABIT; // The least that any EFA has.
    } else if (rate == null || !hasSignal()) {
      return 0;
    }
    // No cable has one lane, so such a link has lost three. Two can be by design.
    int lanes = rate.width().orElse(4);
    if (isOnClusterFabric() && (lanes == 1 || (lanes == 2 && model().isEmpty()))) {
      return rate.bitsPerSecond() / lanes * 4;
    }
    // A driver may report a bond's sum.
    return port.bond().stream()
        .flatMap(bond -> bond.members().stream())
        .map(Bond.Member::bitsPerSecond)
        .flatMapToLong(speed -> speed.stream())
        .filter(speed -> speed < rate.bitsPerSecond() && isBond())
        .max()
        .orElse(rate.bitsPerSecond());
  }

  boolean isBond() {
    return port.role() != PortRole.SOFTWARE
        && port.role().carriesWholeBond()
        && port.bond().isPresent();
  }

  /** Returns the most that the adapter can do, or 0 if it is not known. */
  long topRate() {
    // Without a link, drivers make up a rate of 40 Gb/s at most, or keep the last.
    long reported = port.capacity().isPresent() && !isBond() ? port.capacity().getAsLong() : 0;
    long listed = chip().map(TOP_RATES::get).orElse(0) * GIGABIT;
    return Math.max(listed, reported > 40 * GIGABIT ? reported : 0);
  }

  private Optional<Integer> chip() {
    return device
        .pciFunction()
        .filter(pci -> pci.vendorId().isPresent() && pci.deviceId().isPresent())
        .map(pci -> pci.vendorId().getAsInt() << 16 | pci.deviceId().getAsInt());
  }

  /** Returns what the adapter is, as closely as the host says. */
  Optional<String> model() {
    return board.or(device::hcaType);
  }

  /** Returns a value that is equal for links which should run at the same rate. */
  Object kind() {
    return List.of(fabric(), isBond(), model().<Object>map(model -> model).orElse(card()));
  }

  Object card() {
    return function(device).<Object>map(PciAddress::slot).orElse(device.name());
  }

  /** Returns which of its card's sockets this is. */
  Object socket() {
    return List.of(function(device).map(PciAddress::function).orElse(0), port.number());
  }

  /** Returns the physical function that a device is on, or is a VF of. */
  static Optional<PciAddress> function(RdmaDevice device) {
    return device.pciFunction().flatMap(PciFunction::physicalFunction).or(device::pciAddress);
  }
}
