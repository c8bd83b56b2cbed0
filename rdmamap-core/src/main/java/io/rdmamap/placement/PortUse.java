package io.rdmamap.placement;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link Rails} takes one port to be for, and why. */
@AutoValue
public abstract class PortUse {
  PortUse() {}

  /** What a port is for. Later releases may add purposes. */
  public enum Purpose {
    /** It leads to the job's fabric. A rail that is down or slow is still one. */
    RAIL,
    /** Any other link of 40 Gb/s or more that works. */
    STORAGE,
    /** Any slower link that works. */
    MANAGEMENT,
    /** Any other link. */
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
    /** The port cannot carry RoCE, as an uplink in switchdev mode cannot. */
    NO_GID("it has no GID"),
    /** A RoCE port has only link-local or self-assigned addresses, while others have more. */
    NO_ADDRESS("its netdev has no routable address");

    private final String words;

    Obstacle(String words) {
      this.words = words;
    }

    String words() {
      return words;
    }
  }

  static PortUse of(PortId port, Purpose purpose, @Nullable Obstacle obstacle, String reason) {
    return new AutoValue_PortUse(
        port,
        purpose,
        Optional.ofNullable(obstacle),
        obstacle == null ? reason : reason + "; " + obstacle.words());
  }

  static PortUse ofLink(Link link, Purpose purpose, @Nullable Obstacle obstacle, String reason) {
    PortId port = link.way().id();
    return obstacle == Obstacle.NOT_ACTIVE && link.port().state().equals(PortState.UNKNOWN)
        ? new AutoValue_PortUse(
            port, purpose, Optional.of(obstacle), reason + "; its state could not be read")
        : of(port, purpose, obstacle, reason);
  }

  /** The port. */
  public abstract PortId portId();

  /** What it is for. */
  public abstract Purpose purpose();

  /** What keeps a job here from using it. It is not worked out for internal and shared ports. */
  public abstract Optional<Obstacle> obstacle();

  /** The grounds for both, for people. */
  public abstract String reason();
}
