package io.rdmamap.counter;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PciAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The little that counters need to know of a device: which it is, and what it is part of. */
@AutoValue
public abstract class DeviceIdentity {
  DeviceIdentity() {}

  /** Starts an identity of which only the name is known. */
  public static Builder builder(String name) {
    return new AutoValue_DeviceIdentity.Builder().name(name);
  }

  /** The device's name at the time. */
  public abstract String name();

  /** The node's GUID. */
  public abstract Optional<Guid> nodeGuid();

  /** The GUID that the devices of one physical adapter share. */
  public abstract Optional<Guid> systemImageGuid();

  /** The driver of the hardware, such as {@code mlx5_core}. */
  public abstract Optional<String> driver();

  /** The PCI function; for a sub-function, the one that it is part of. */
  public abstract Optional<PciAddress> pciAddress();

  /** The PF, if the device is on a VF. */
  public abstract Optional<PciAddress> physicalFunction();

  /** Returns the PCI function that owns the physical link. */
  final Optional<PciAddress> linkOwner() {
    return physicalFunction().or(this::pciAddress);
  }

  /** Builds a {@link DeviceIdentity}. A null argument means that the property is absent. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder name(String name);

    public abstract Builder nodeGuid(@Nullable Guid guid);

    public abstract Builder systemImageGuid(@Nullable Guid guid);

    public abstract Builder driver(@Nullable String driver);

    public abstract Builder pciAddress(@Nullable PciAddress address);

    public abstract Builder physicalFunction(@Nullable PciAddress address);

    public abstract DeviceIdentity build();
  }
}
