package io.rdmamap.settings;

import io.rdmamap.device.PciFunction;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A PCI function that matters to RDMA, with the settings that listing does not read.
 *
 * @param kind why the function matters
 * @param function its IDs, driver, place and link
 * @param classCode the class, such as {@code 0x020700} for an InfiniBand controller
 * @param totalVirtualFunctions the most VFs that it can have. Empty without SR-IOV.
 * @param iommuGroup the IOMMU group. Empty without an IOMMU.
 * @param iommuType the group's type, from Linux 5.11: {@code identity}, {@code DMA}, {@code DMA-FQ}
 *     and so on
 * @param acsControl a bridge's ACS Control register, or 0 if it has no Access Control Services.
 *     Reading it needs {@code CAP_SYS_ADMIN}.
 */
public record PciSettings(
    Kind kind,
    PciFunction function,
    OptionalInt classCode,
    OptionalInt totalVirtualFunctions,
    OptionalInt iommuGroup,
    Optional<String> iommuType,
    OptionalInt acsControl) {
  private static final int ACS_REDIRECTS = 0x04 | 0x08;

  /** Why the function matters. Later releases may add kinds. */
  public enum Kind {
    /** It has an RDMA device. */
    ADAPTER,
    /** It is of a model that does RDMA, and is no VF, but the root shows no device of it. */
    ADAPTER_WITHOUT_DEVICE,
    /** It is a GPU or another accelerator. */
    GPU,
    /** It is a root port or a switch's port above one of the others. */
    BRIDGE
  }

  /** Returns whether the IOMMU is known to translate the function's addresses. */
  public boolean isTranslated() {
    return iommuType().filter(type -> type.startsWith("DMA")).isPresent();
  }

  /** Returns whether ACS is known to send peer-to-peer traffic up to the root complex. */
  public boolean redirectsPeerTraffic() {
    return (acsControl().orElse(0) & ACS_REDIRECTS) != 0;
  }
}
