package io.rdmamap.device;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** An RDMA device, as it was when it was read. Which properties exist depends on the driver. */
@AutoValue
public abstract class RdmaDevice {
  RdmaDevice() {}

  /** Starts a device of which only the name is known. */
  public static Builder builder(String name) {
    return new AutoValue_RdmaDevice.Builder()
        .name(name)
        .nodeType(NodeType.UNKNOWN)
        .besideGpu(false)
        .ports(ImmutableList.of())
        .charDevices(ImmutableList.of());
  }

  /** The name, such as {@code mlx5_0}. It can be changed, and says nothing about the driver. */
  public abstract String name();

  /** The kind of node. */
  public abstract NodeType nodeType();

  /** The node's GUID. It is zero on a VF that has not been given one. */
  public abstract Optional<Guid> nodeGuid();

  /** The GUID that the devices of one physical adapter share. */
  public abstract Optional<Guid> systemImageGuid();

  /** The node description: free text that an administrator can set. */
  public abstract Optional<String> description();

  /** The firmware version, in the driver's own form. */
  public abstract Optional<String> firmwareVersion();

  /** The board ID, such as {@code MT_0000000838}. */
  public abstract Optional<String> boardId();

  /** The adapter type, such as {@code MT4129}. */
  public abstract Optional<String> hcaType();

  /** The hardware revision, in the driver's own form. */
  public abstract Optional<String> hardwareRevision();

  /**
   * The driver of the hardware, such as {@code mlx5_core}, or {@code rxe} or {@code siw} for the
   * software devices. For irdma and bnxt_re it is the Ethernet driver, such as {@code ice}.
   */
  public abstract Optional<String> driver();

  /** The PCI function; for a sub-function, the one that it is part of. */
  public abstract Optional<PciFunction> pciFunction();

  /** Whether a GPU is behind the same {@linkplain PciFunction#pcieSwitch PCIe switch}. */
  public abstract boolean besideGpu();

  /** The name on the auxiliary bus of a sub-function, such as {@code mlx5_core.sf.2}. */
  public abstract Optional<String> auxiliaryId();

  /** The number that a sub-function was given when it was made ({@code sfnum}). */
  public abstract OptionalInt subFunctionNumber();

  /** The ports, by number. */
  public abstract ImmutableList<RdmaPort> ports();

  /** The character devices, the host's one {@code rdma_cm} included. */
  public abstract ImmutableList<CharDevice> charDevices();

  /** Returns the address of {@link #pciFunction()}. */
  public final Optional<PciAddress> pciAddress() {
    return pciFunction().map(PciFunction::address);
  }

  /**
   * Returns text that is equal for equal boards: the board ID or, since most drivers show none, the
   * PCI IDs of the chip and the board.
   */
  public final Optional<String> model() {
    return boardId().or(() -> pciFunction().flatMap(PciFunction::ids));
  }

  /** Returns the NUMA node of {@link #pciFunction()}. */
  public final OptionalInt numaNode() {
    return pciFunction().map(PciFunction::numaNode).orElse(OptionalInt.empty());
  }

  /** Returns the port with this number. */
  public final Optional<RdmaPort> port(int number) {
    return ports().stream().filter(port -> port.number() == number).findFirst();
  }

  /** Returns the netdevs of all ports, each once. */
  public final ImmutableList<String> netdevs() {
    return ports().stream()
        .flatMap(port -> port.netdevs().stream())
        .distinct()
        .collect(toImmutableList());
  }

  /** Returns this device, with its ports, under another name. */
  public final RdmaDevice withName(String name) {
    return toBuilder()
        .name(name)
        .ports(
            ports().stream()
                .map(port -> port.toBuilder().id(new PortId(name, port.number())).build())
                .toList())
        .build();
  }

  /** Returns a builder that starts from this device. */
  public abstract Builder toBuilder();

  /** Builds an {@link RdmaDevice}. A null argument means that the property is absent. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder name(String name);

    public abstract Builder nodeType(NodeType type);

    public abstract Builder nodeGuid(@Nullable Guid guid);

    public abstract Builder systemImageGuid(@Nullable Guid guid);

    public abstract Builder description(@Nullable String description);

    public abstract Builder firmwareVersion(@Nullable String version);

    public abstract Builder boardId(@Nullable String id);

    public abstract Builder hcaType(@Nullable String type);

    public abstract Builder hardwareRevision(@Nullable String revision);

    public abstract Builder driver(@Nullable String driver);

    public abstract Builder pciFunction(@Nullable PciFunction function);

    public abstract Builder besideGpu(boolean beside);

    public abstract Builder auxiliaryId(@Nullable String id);

    public abstract Builder subFunctionNumber(OptionalInt number);

    public abstract Builder ports(Iterable<RdmaPort> ports);

    public abstract Builder charDevices(Iterable<CharDevice> devices);

    public abstract RdmaDevice build();
  }
}
