package io.rdmamap.device;

import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Something that could not be read: why, whose it is, and what was lost with it. Two problems are
 * equal if their paths and messages are; the other properties classify those two.
 *
 * @param path the path as the host itself names it, such as {@code
 *     /sys/class/infiniband/mlx5_0/fw_ver}
 * @param message the cause, for people. Its wording may change.
 * @param kind the cause, for programs
 * @param aspect what was lost
 * @param device the device; empty if what failed is shared, and so may concern any device
 * @param port the port's number; empty if this concerns the whole device
 * @param item the one slot, counter, netdev or list that was lost; empty if all of the aspect may
 *     be
 */
public record Problem(
    String path,
    String message,
    Kind kind,
    Aspect aspect,
    Optional<String> device,
    OptionalInt port,
    Optional<String> item) {
  /** Why it could not be read. Later releases may add kinds. */
  public enum Kind {
    /** This process may not read it. */
    DENIED,
    /** The driver, the kernel or this process has no way to answer. */
    UNSUPPORTED,
    /** It was removed or renamed meanwhile. */
    VANISHED,
    /** What was read makes no sense. */
    MALFORMED,
    /** No answer came in time: by the driver's own limit or, for a whole device, by a deadline. */
    TIMED_OUT,
    /** Anything else. The system's errors also count here in a locale that translates them. */
    FAILED
  }

  /** What was lost. Later releases may add aspects. */
  public enum Aspect {
    /** A whole device, with every other aspect of it. */
    DEVICE,
    /** One whole port or, with no port number, the list of a device's ports. */
    PORTS,
    /** A device's GUIDs. */
    IDENTITY,
    /** A device's description, firmware version, board or type. */
    DESCRIPTION,
    /** A PCI function or sub-function, or an attribute of one. */
    PCI,
    /** A port's logical or physical state. */
    STATE,
    /** A port's rate. */
    RATE,
    /** A port's link layer, or its device's node type. */
    LINK_LAYER,
    /** A port's LID, LMC, subnet manager or capabilities. */
    SUBNET,
    /** A GID table, or the slot that is the item. */
    GIDS,
    /** A P_Key table, or the slot that is the item. */
    PARTITIONS,
    /** Which netdevs a port has, or an attribute of the netdev that is the item. */
    NETDEVS,
    /** The character devices. */
    CHAR_DEVICES,
    /**
     * Counters, or the folder or counter that is the item, such as {@code counters/VL15_dropped}.
     */
    COUNTERS,
    /** The statistics of the netdev that is the item. */
    LANES,
    /** Connections, queues and regions, or the list that is the item, such as {@code qp}. */
    RESOURCES,
    /** A setting of the host or of this process. */
    SETTINGS,
    /** A node or a port elsewhere on the fabric. */
    FABRIC,
    /** Something of a port's physical layer: its FEC, its module, or its adapter's health. */
    CABLES,
    /** Anything else. */
    OTHER
  }

  /** As {@link #of(Kind, String, String)}, of the kind {@code FAILED}. */
  public static Problem of(String path, String message) {
    return of(Kind.FAILED, path, message);
  }

  /**
   * Returns a problem. If the path is one of sysfs, the device, port, aspect and item follow from
   * it; otherwise the aspect is {@code OTHER}.
   */
  public static Problem of(Kind kind, String path, String message) {
    return new SysfsPlace(path).problem(kind, message);
  }

  /** Returns this problem as the loss of another aspect. */
  public Problem withAspect(Aspect lost) {
    return new Problem(path, message, kind, lost, device, port, item);
  }

  /** Returns this problem as one device's. */
  public Problem withDevice(String name) {
    return new Problem(path, message, kind, aspect, Optional.of(name), port, item);
  }

  /** Returns this problem as one port's. */
  public Problem withPort(PortId id) {
    return new Problem(
        path, message, kind, aspect, Optional.of(id.device()), OptionalInt.of(id.number()), item);
  }

  /** Returns this problem as the loss of one slot, counter, netdev or list. */
  public Problem withItem(String name) {
    return new Problem(path, message, kind, aspect, device, port, Optional.of(name));
  }

  /** Returns the port, if this is about one. */
  public Optional<PortId> portId() {
    return device().filter(name -> port().isPresent()).map(d -> new PortId(d, port().getAsInt()));
  }

  /**
   * Returns whether a whole device missed a deadline. One file that fails with its driver's own
   * timeout has answered, and is no hang.
   */
  public boolean isHang() {
    return kind() == Kind.TIMED_OUT && aspect() == Aspect.DEVICE;
  }

  /** Returns whether this may have cost a device, or any of its ports, something of an aspect. */
  public boolean affects(String device, Aspect aspect) {
    return device().orElse(device).equals(device)
        && (aspect() == aspect
            || aspect() == Aspect.DEVICE
            || (aspect() == Aspect.PORTS && isOfPorts(aspect)));
  }

  /** Returns whether this may have cost a port something of an aspect. */
  public boolean affects(PortId port, Aspect aspect) {
    return port().orElse(port.number()) == port.number() && affects(port.device(), aspect);
  }

  private static boolean isOfPorts(Aspect aspect) {
    return switch (aspect) {
      case STATE, RATE, LINK_LAYER, SUBNET, GIDS, PARTITIONS, NETDEVS, COUNTERS, LANES -> true;
      default -> false;
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Problem that
        && path().equals(that.path())
        && message().equals(that.message());
  }

  @Override
  public int hashCode() {
    return Objects.hash(path(), message());
  }

  @Override
  public String toString() {
    return path() + ": " + message();
  }
}
