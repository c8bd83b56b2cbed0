package io.rdmamap.device;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * An RDMA device, as it was when it was read. Which properties exist depends on the driver.
 *
 * @param name the name, such as {@code mlx5_0}. It can be changed, and says nothing about the
 *     driver.
 * @param nodeType the kind of node
 * @param nodeGuid the node's GUID. It is zero on a VF that has not been given one.
 * @param systemImageGuid the GUID that the devices of one physical adapter share
 * @param description the node description: free text that an administrator can set
 * @param firmwareVersion the firmware version, in the driver's own form
 * @param boardId the board ID, such as {@code MT_0000000838}
 * @param hcaType the adapter type, such as {@code MT4129}
 * @param hardwareRevision the hardware revision, in the driver's own form
 * @param driver the driver of the hardware, such as {@code mlx5_core}, or {@code rxe} or {@code
 *     siw} for the software devices. For irdma and bnxt_re it is the Ethernet driver, such as
 *     {@code ice}.
 * @param pciFunction the PCI function; for a sub-function, the one that it is part of
 * @param besideGpu whether a GPU is behind the same {@linkplain PciFunction#pcieSwitch PCIe switch}
 * @param auxiliaryId the name on the auxiliary bus of a sub-function, such as {@code
 *     mlx5_core.sf.2}
 * @param subFunctionNumber the number that a sub-function was given when it was made ({@code
 *     sfnum})
 * @param charDevices the character devices, the host's one {@code rdma_cm} included
 * @param ports the ports, by number
 */
public record RdmaDevice(
    String name,
    NodeType nodeType,
    Optional<Guid> nodeGuid,
    Optional<Guid> systemImageGuid,
    Optional<String> description,
    Optional<String> firmwareVersion,
    Optional<String> boardId,
    Optional<String> hcaType,
    Optional<String> hardwareRevision,
    Optional<String> driver,
    Optional<PciFunction> pciFunction,
    boolean besideGpu,
    Optional<String> auxiliaryId,
    OptionalInt subFunctionNumber,
    ImmutableList<CharDevice> charDevices,
    ImmutableList<RdmaPort> ports) {

  /** Returns the address of {@link #pciFunction()}. */
  public Optional<PciAddress> pciAddress() {
    return pciFunction().map(PciFunction::address);
  }

  /**
   * Returns text that is equal for equal boards: the board ID or, since most drivers show none, the
   * PCI IDs of the chip and the board.
   */
  public Optional<String> model() {
    return boardId().or(() -> pciFunction().flatMap(PciFunction::ids));
  }

  /** Returns the NUMA node of {@link #pciFunction()}. */
  public OptionalInt numaNode() {
    return pciFunction().map(PciFunction::numaNode).orElse(OptionalInt.empty());
  }

  /** Returns the port with this number. */
  public Optional<RdmaPort> port(int number) {
    return ports().stream().filter(port -> port.number() == number).findFirst();
  }

  /** Returns the netdevs of all ports, each once. */
  public ImmutableList<String> netdevs() {
    return ports().stream()
        .flatMap(port -> port.netdevs().stream())
        .distinct()
        .collect(toImmutableList());
  }

  /** Returns this device, with its ports, under another name. */
  public RdmaDevice withName(String other) {
    return new RdmaDevice(
        other,
        nodeType,
        nodeGuid,
        systemImageGuid,
        description,
        firmwareVersion,
        boardId,
        hcaType,
        hardwareRevision,
        driver,
        pciFunction,
        besideGpu,
        auxiliaryId,
        subFunctionNumber,
        charDevices,
        ports.stream().map(port -> port.onDevice(other)).collect(toImmutableList()));
  }
}
