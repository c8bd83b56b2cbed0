package io.rdmamap.placement;

import io.rdmamap.device.PortId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Rails} takes one port to be for, and why.
 *
 * @param state how it is doing
 * @param obstacle what keeps a job here from using it
 * @param reason the grounds for all of these, for people
 */
public record PortUse(
    PortId portId, Purpose purpose, State state, Optional<Obstacle> obstacle, String reason) {
  /** What a port is for. Later releases may add purposes. */
  public enum Purpose {
    /** It leads to the job's fabric. A rail that is down or slow is still one. */
    RAIL,
    /** Any other link of 40 Gb/s or more that is in use. */
    STORAGE,
    /** Any slower link that is in use. */
    MANAGEMENT,
    /** A link that shows no sign of use, or that is not needed for what was declared. */
    UNUSED,
    /** It ends inside the host. */
    INTERNAL,
    /** It is on a link that another port stands for, as a representor, a plane or a VF is. */
    SHARED
  }

  /** Why a job here cannot use a port. Later releases may add obstacles. */
  public enum Obstacle {
    /** The device has no uverbs device, although others do. */
    NO_VERBS("it has no uverbs device"),
    /** The root has a {@code /dev/infiniband}, but the device's uverbs node is not in it. */
    NO_NODE("its uverbs node is not in /dev/infiniband"),
    /** The port, or the link beneath it, is not active or could not be read. */
    NOT_ACTIVE("it is not active"),
    /** The port says that it is active, as EFA always does, but its netdev is down. */
    NETDEV_DOWN("its netdev is down"),
    /** The port cannot carry RoCE, as an uplink in switchdev mode cannot. */
    NO_GID("it has no GID"),
    /** A RoCE port has only link-local or self-assigned addresses, while the rails have more. */
    NO_ADDRESS("its netdev has no routable address");

    private final String words;

    Obstacle(String words) {
      this.words = words;
    }

    String words() {
      return words;
    }
  }

  /** How a port is doing. Later releases may add states. */
  public enum State {
    /** Nothing is wrong with it. An uplink is sound too, though jobs can only use its VFs. */
    SOUND,
    /** It works, below the expected rate or, if none is expected, below the rails of its class. */
    SLOW,
    /** It works only within its own link, since no rail has a routable address. */
    LINK_LOCAL,
    /** It is down, or has another {@link Obstacle}. */
    DEAD,
    /** This process was not given its device node, as happens to another pod's rail. */
    NOT_GIVEN,
    /** What would tell could not be read. */
    UNKNOWN
  }

  static PortUse of(
      PortId port, Purpose purpose, State state, @Nullable Obstacle obstacle, String reason) {
    return new PortUse(port, purpose, state, Optional.ofNullable(obstacle), reason);
  }

  /** Returns whether it is a rail. */
  public boolean isRail() {
    return purpose() == Purpose.RAIL;
  }

  /** Returns whether a program here can use it. Only a rail must have its address beforehand. */
  public boolean isUsable() {
    return obstacle().isEmpty() || (obstacle().get() == Obstacle.NO_ADDRESS && !isRail());
  }
}
