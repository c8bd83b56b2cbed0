package io.rdmamap.fabric;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;

/** A port that has an address: a connected port of an adapter, or port 0 of a switch. */
@AutoValue
public abstract class FabricPort {
  FabricPort() {}

  static FabricPort create(int number, Guid portGuid, int lid, PortId via) {
    return new AutoValue_FabricPort(number, portGuid, lid, via);
  }

  /** The port's number. */
  public abstract int number();

  /** The port's GUID. */
  public abstract Guid portGuid();

  /** The port's first LID, which means something only in its own subnet. */
  public abstract int lid();

  /** The local port through which its subnet was asked. The ports of one subnet share it. */
  public abstract PortId via();
}
