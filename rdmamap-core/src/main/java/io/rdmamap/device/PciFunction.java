package io.rdmamap.device;

import static java.util.stream.Collectors.joining;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PCI function, such as an adapter or a GPU, and where it sits in the machine. */
@AutoValue
public abstract class PciFunction {
  PciFunction() {}

  /** Starts a function of which only the address is known. */
  public static Builder builder(PciAddress address) {
    return new AutoValue_PciFunction.Builder()
        .address(address)
        .bridges(ImmutableList.of())
        .innerBridges(ImmutableList.of())
        .localCpus(ImmutableList.of())
        .virtualFunctions(ImmutableList.of());
  }

  /** The function's address. */
  public abstract PciAddress address();

  /** The vendor ID, such as {@code 0x15b3}. */
  public abstract OptionalInt vendorId();

  /** The device ID, such as {@code 0x1021}. */
  public abstract OptionalInt deviceId();

  /** Who made the board, where {@link #vendorId()} says who made the chip. */
  public abstract OptionalInt subsystemVendorId();

  /** That maker's number for the board. */
  public abstract OptionalInt subsystemDeviceId();

  /** Returns all four IDs as one text, which is equal for equal boards. Empty without IDs. */
  public final Optional<String> ids() {
    return deviceId().isEmpty()
        ? Optional.empty()
        : Optional.of(
            Stream.of(vendorId(), deviceId(), subsystemVendorId(), subsystemDeviceId())
                .map(id -> Integer.toHexString(id.orElse(0)))
                .collect(joining(":")));
  }

  /** The bound driver, such as {@code mlx5_core}. */
  public abstract Optional<String> driver();

  /** Returns whether its driver holds it for a guest, or for a program such as DPDK. */
  public final boolean isHandedOver() {
    return driver()
        .filter(
            name ->
                Stream.of("vfio", "pci-stub", "pci_stub", "pciback", "uio")
                    .anyMatch(name::contains))
        .isPresent();
  }

  /** The NUMA node. Empty where the kernel does not know it, as in many virtual machines. */
  public abstract OptionalInt numaNode();

  /** The CPUs nearest to the function, ascending; none where they are not known. */
  public abstract ImmutableList<Integer> localCpus();

  /** The host bridge, such as {@code pci0000:00}. Empty in a copied tree that lost its links. */
  public abstract Optional<String> hostBridge();

  /** The bridges between the host bridge and the function, root port first. */
  public abstract ImmutableList<PciAddress> bridges();

  /** Those of the bridges that are inside one Broadcom switch, which shows as two nested ones. */
  public abstract ImmutableList<PciAddress> innerBridges();

  /** The link as it was negotiated. Empty on a VF, which has no link of its own. */
  public abstract Optional<PciLink> currentLink();

  /** The best link that the function can negotiate. */
  public abstract Optional<PciLink> maximumLink();

  /** The PF, if this is a VF and the PF is visible. A guest does not see it. */
  public abstract Optional<PciAddress> physicalFunction();

  /** The enabled VFs of a PF, in the order of their VF numbers. */
  public abstract ImmutableList<PciAddress> virtualFunctions();

  /** A VF's number on its PF, as {@code ip link set ... vf N} takes it. */
  public abstract OptionalInt virtualFunctionIndex();

  /**
   * Returns the upstream port of the outermost PCIe switch above the function, if it is behind one.
   * Functions that have the same one can exchange data without passing through the processor.
   */
  public final Optional<PciAddress> pcieSwitch() {
    return bridges().size() < 2 ? Optional.empty() : Optional.of(bridges().get(1));
  }

  /** Returns a builder that starts from this function. */
  public abstract Builder toBuilder();

  /** Builds a {@link PciFunction}. A null argument means that the property is absent. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder address(PciAddress address);

    public abstract Builder vendorId(OptionalInt id);

    public abstract Builder deviceId(OptionalInt id);

    public abstract Builder subsystemVendorId(OptionalInt id);

    public abstract Builder subsystemDeviceId(OptionalInt id);

    public abstract Builder driver(@Nullable String driver);

    public abstract Builder numaNode(OptionalInt node);

    public abstract Builder localCpus(Iterable<Integer> cpus);

    public abstract Builder hostBridge(@Nullable String name);

    public abstract Builder bridges(Iterable<PciAddress> bridges);

    public abstract Builder innerBridges(Iterable<PciAddress> bridges);

    public abstract Builder currentLink(@Nullable PciLink link);

    public abstract Builder maximumLink(@Nullable PciLink link);

    public abstract Builder physicalFunction(@Nullable PciAddress address);

    public abstract Builder virtualFunctions(Iterable<PciAddress> addresses);

    public abstract Builder virtualFunctionIndex(OptionalInt index);

    public abstract PciFunction build();
  }
}
