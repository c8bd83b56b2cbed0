package io.rdmamap.device;

import com.google.common.collect.ImmutableList;
import com.google.common.net.InetAddresses;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One difference between two inventories of a host.
 *
 * @param kind what changed
 * @param earlierDevice the device as it was; empty if it was added
 * @param laterDevice the device as it is; empty if it was removed
 * @param earlierPort the port as it was, for a change to a port or its GIDs
 * @param laterPort the port as it is, for a change to a port or its GIDs
 * @param earlierGid the entry that was removed or moved
 * @param laterGid the entry that was added, or where it moved to
 */
public record InventoryChange(
    Kind kind,
    Optional<RdmaDevice> earlierDevice,
    Optional<RdmaDevice> laterDevice,
    Optional<RdmaPort> earlierPort,
    Optional<RdmaPort> laterPort,
    Optional<GidEntry> earlierGid,
    Optional<GidEntry> laterGid) {
  /** What changed. Later releases may add kinds. */
  public enum Kind {
    DEVICE_ADDED,
    DEVICE_REMOVED,
    DEVICE_RENAMED,
    PORT_ADDED,
    PORT_REMOVED,
    /** The logical state, the physical state or both. */
    STATE_CHANGED,
    RATE_CHANGED,
    GID_ADDED,
    GID_REMOVED,
    /** The same GID, of the same type, has another index or netdev. A cached entry is stale. */
    GID_MOVED,
    FIRMWARE_CHANGED,
    /** The negotiated speed or width. */
    PCIE_LINK_CHANGED,
    /** An InfiniBand port has another LID. Peers that cached the old one cannot reach it. */
    LID_CHANGED,
    /** The {@linkplain RdmaPort#derivedMtu() RDMA MTU} of an Ethernet port. */
    MTU_CHANGED,
    /** The link was lost and came back unseen. Inventories do not show this; a watcher does. */
    LINK_FLAPPED
  }

  /**
   * Returns what differs: removed devices first, then the rest in an order in which it can be
   * applied, since a name or a GID index is given up before it is taken. Where devices swap names,
   * one is renamed twice, by way of its old name with a {@code ~}; where GIDs swap indexes, one is
   * removed and added.
   *
   * <p>Reads nothing. A device is followed through a rename by its node GUID and its place on the
   * bus. A device that was removed and put back between the two shows no change.
   *
   * <p>What either inventory {@linkplain Inventory#lacks(PortId, Problem.Aspect) lacks} is not
   * compared. To miss no change, compare with the last inventory that was complete.
   */
  public static ImmutableList<InventoryChange> between(Inventory earlier, Inventory later) {
    return InventoryComparison.between(earlier, later);
  }

  /**
   * Puts changes that were found one device at a time into the order of {@link #between}.
   *
   * @param names those that the host's devices have after the changes
   */
  public static ImmutableList<InventoryChange> inOrder(
      List<InventoryChange> changes, Collection<String> names) {
    return InventoryComparison.inOrder(changes, names);
  }

  /** Returns the device's latest name. */
  public String device() {
    return laterDevice().or(this::earlierDevice).orElseThrow().name();
  }

  /** Returns the port under the device's latest name; empty for a change to a whole device. */
  public Optional<PortId> portId() {
    return laterPort().or(this::earlierPort).map(port -> new PortId(device(), port.number()));
  }

  /**
   * Returns what the changed property was, as text: a name, state, rate, version, link, number or
   * GID index. Empty where something was added or removed, for a flap, and for an unknown rate.
   */
  public Optional<String> earlierValue() {
    return value(earlierDevice(), earlierPort(), earlierGid());
  }

  /** Returns what the changed property is now; see {@link #earlierValue()}. */
  public Optional<String> laterValue() {
    return value(laterDevice(), laterPort(), laterGid());
  }

  private Optional<String> value(
      Optional<RdmaDevice> device, Optional<RdmaPort> port, Optional<GidEntry> gid) {
    Optional<?> value =
        switch (kind()) {
          case DEVICE_RENAMED -> device.map(RdmaDevice::name);
          case FIRMWARE_CHANGED -> device.flatMap(RdmaDevice::firmwareVersion);
          case PCIE_LINK_CHANGED -> device.flatMap(InventoryComparison::pcieLink);
          case STATE_CHANGED -> port.map(p -> p.state() + " (" + p.physicalState() + ")");
          case RATE_CHANGED -> port.flatMap(RdmaPort::rate);
          case LID_CHANGED -> port.map(RdmaPort::lid).map(OptionalInt::orElseThrow);
          case MTU_CHANGED -> port.map(RdmaPort::derivedMtu).map(OptionalInt::orElseThrow);
          case GID_MOVED -> gid.map(GidEntry::index);
          default -> Optional.empty();
        };
    return value.map(Object::toString);
  }

  /**
   * Returns the change in words, such as {@code mlx5_0/1: GID 10.0.0.1 moved from index 3 to 5}.
   */
  @Override
  public String toString() {
    return portId().map(PortId::toString).orElseGet(this::device) + ": " + words();
  }

  private String words() {
    return switch (kind()) {
      case DEVICE_ADDED, PORT_ADDED -> "added";
      case DEVICE_REMOVED, PORT_REMOVED -> "removed";
      case DEVICE_RENAMED -> "renamed from " + earlierDevice().orElseThrow().name();
      case STATE_CHANGED, RATE_CHANGED -> became();
      case FIRMWARE_CHANGED -> "firmware " + became();
      case PCIE_LINK_CHANGED -> "PCIe link " + became();
      case LID_CHANGED -> "LID " + became();
      case MTU_CHANGED -> "MTU " + became();
      case LINK_FLAPPED -> "the link went down and came back";
      case GID_ADDED -> gid(laterGid()) + " added at index " + index(laterGid());
      case GID_REMOVED -> gid(earlierGid()) + " removed from index " + index(earlierGid());
      case GID_MOVED -> gid(laterGid()) + " moved from " + move();
    };
  }

  private String move() {
    GidEntry from = earlierGid().orElseThrow();
    GidEntry to = laterGid().orElseThrow();
    return from.index() == to.index()
        ? from.netdev().orElseThrow() + " to " + to.netdev().orElseThrow()
        : "index " + from.index() + " to " + to.index();
  }

  private String became() {
    String unknown = "an unknown rate"; // No other kind is reported with a side missing.
    return earlierValue().orElse(unknown) + " became " + laterValue().orElse(unknown);
  }

  private static String gid(Optional<GidEntry> found) {
    GidEntry entry = found.orElseThrow();
    return entry.type()
        + " GID "
        + entry.ipAddress().map(InetAddresses::toAddrString).orElseGet(entry.gid()::toString);
  }

  private static int index(Optional<GidEntry> entry) {
    return entry.orElseThrow().index();
  }
}
