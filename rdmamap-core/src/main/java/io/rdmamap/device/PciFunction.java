package io.rdmamap.device;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * A PCI function, such as an adapter or a GPU, and where it sits in the machine.
 *
 * @param address the function's address
 * @param vendorId the vendor ID, such as {@code 0x15b3}
 * @param deviceId the device ID, such as {@code 0x1021}
 * @param subsystemVendorId who made the board, where {@link #vendorId()} says who made the chip
 * @param subsystemDeviceId that maker's number for the board
 * @param currentLink the link as it was negotiated. Empty on a VF, which has no link of its own.
 * @param maximumLink the best link that the function can negotiate
 * @param physicalFunction the PF, if this is a VF and the PF is visible. A guest does not see it.
 * @param virtualFunctionIndex a VF's number on its PF, as {@code ip link set ... vf N} takes it.
 * @param virtualFunctions the enabled VFs of a PF, in the order of their VF numbers
 * @param driver the bound driver, such as {@code mlx5_core}
 * @param numaNode the NUMA node. Empty where the kernel does not know it, as in many virtual
 *     machines.
 * @param localCpus the CPUs nearest to the function, ascending; none where they are not known
 * @param hostBridge the host bridge, such as {@code pci0000:00}. Empty in a copied tree that lost
 *     its links.
 * @param bridges the bridges between the host bridge and the function, root port first
 * @param innerBridges those of the bridges that are inside one Broadcom switch, which shows as two
 *     nested ones
 */
public record PciFunction(
    PciAddress address,
    OptionalInt vendorId,
    OptionalInt deviceId,
    OptionalInt subsystemVendorId,
    OptionalInt subsystemDeviceId,
    Optional<PciLink> currentLink,
    Optional<PciLink> maximumLink,
    Optional<PciAddress> physicalFunction,
    OptionalInt virtualFunctionIndex,
    ImmutableList<PciAddress> virtualFunctions,
    Optional<String> driver,
    OptionalInt numaNode,
    ImmutableList<Integer> localCpus,
    Optional<String> hostBridge,
    ImmutableList<PciAddress> bridges,
    ImmutableList<PciAddress> innerBridges) {

  /** Returns all four IDs as one text, which is equal for equal boards. Empty without IDs. */
  public Optional<String> ids() {
    return deviceId().isEmpty()
        ? Optional.empty()
        : Optional.of(
            Stream.of(vendorId(), deviceId(), subsystemVendorId(), subsystemDeviceId())
                .map(id -> Integer.toHexString(id.orElse(0)))
                .collect(joining(":")));
  }

  /** Returns whether its driver holds it for a guest, or for a program such as DPDK. */
  public boolean isHandedOver() {
    return driver()
        .filter(
            name ->
                Stream.of("vfio", "pci-stub", "pci_stub", "pciback", "uio")
                    .anyMatch(name::contains))
        .isPresent();
  }

  /**
   * Returns the upstream port of the outermost PCIe switch above the function, if it is behind one.
   * Functions that have the same one can exchange data without passing through the processor.
   */
  public Optional<PciAddress> pcieSwitch() {
    return bridges().size() < 2 ? Optional.empty() : Optional.of(bridges().get(1));
  }
}
