package io.rdmamap.settings;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.PciFunction;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A PCI function that matters to RDMA, with the settings that listing does not read. */
@AutoValue
public abstract class PciSettings {
  private static final int ACS_REDIRECTS = 0x04 | 0x08;

  PciSettings() {}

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

  /** Starts a function of which no setting is known. */
  public static Builder builder(Kind kind, PciFunction function) {
    return new AutoValue_PciSettings.Builder().kind(kind).function(function);
  }

  /** Why the function matters. */
  public abstract Kind kind();

  /** Its IDs, driver, place and link. */
  public abstract PciFunction function();

  /** The class, such as {@code 0x020700} for an InfiniBand controller. */
  public abstract OptionalInt classCode();

  /** The most VFs that it can have. Empty without SR-IOV. */
  public abstract OptionalInt totalVirtualFunctions();

  /** The IOMMU group. Empty without an IOMMU. */
  public abstract OptionalInt iommuGroup();

  /** The group's type, from Linux 5.11: {@code identity}, {@code DMA}, {@code DMA-FQ} and so on. */
  public abstract Optional<String> iommuType();

  /**
   * A bridge's ACS Control register, or 0 if it has no Access Control Services. Reading it needs
   * {@code CAP_SYS_ADMIN}.
   */
  public abstract OptionalInt acsControl();

  /** Returns whether the IOMMU is known to translate the function's addresses. */
  public final boolean isTranslated() {
    return iommuType().filter(type -> type.startsWith("DMA")).isPresent();
  }

  /** Returns whether ACS is known to send peer-to-peer traffic up to the root complex. */
  public final boolean redirectsPeerTraffic() {
    return (acsControl().orElse(0) & ACS_REDIRECTS) != 0;
  }

  /** Builds a {@link PciSettings}. A null argument means that the property is absent. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder kind(Kind kind);

    abstract Builder function(PciFunction function);

    public abstract Builder classCode(OptionalInt code);

    public abstract Builder totalVirtualFunctions(OptionalInt count);

    public abstract Builder iommuGroup(OptionalInt group);

    public abstract Builder iommuType(@Nullable String type);

    public abstract Builder acsControl(OptionalInt bits);

    public abstract PciSettings build();
  }
}
