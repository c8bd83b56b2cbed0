package io.rdmamap.netlink;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.PortId;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A port and the interface that it is attached to. The kernel names none for IPoIB, or when the
 * interface is in another network namespace than the reader.
 */
@AutoValue
public abstract class PortNetdev {
  PortNetdev() {}

  static PortNetdev of(PortId port, Optional<String> netdev, OptionalInt netdevIndex) {
    return new AutoValue_PortNetdev(port, netdev, netdevIndex);
  }

  /** The port. */
  public abstract PortId portId();

  /** The interface's name. */
  public abstract Optional<String> netdev();

  /** The interface's index. */
  public abstract OptionalInt netdevIndex();
}
