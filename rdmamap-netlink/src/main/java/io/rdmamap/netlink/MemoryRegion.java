package io.rdmamap.netlink;

import com.google.auto.value.AutoValue;
import java.util.OptionalLong;

/** A registered memory region. Its keys are left out on purpose: they grant access to it. */
@AutoValue
public abstract class MemoryRegion {
  MemoryRegion() {}

  /** Returns a builder, for simulations. */
  public static Builder builder(String device, long bytes) {
    return new AutoValue_MemoryRegion.Builder().device(device).bytes(bytes).owner(Owner.unknown());
  }

  /** The name of the RDMA device. */
  public abstract String device();

  /** Netlink's number for it, unique on the device. Empty before Linux 5.1. */
  public abstract OptionalLong id();

  /** Its length, unsigned. */
  public abstract long bytes();

  /** Netlink's number for its protection domain. Empty for the kernel's own. */
  public abstract OptionalLong protectionDomain();

  /** Who created it. */
  public abstract Owner owner();

  /** Whether it spans the whole address space, as an implicit on-demand region does. */
  public final boolean coversAddressSpace() {
    return bytes() < 0;
  }

  /** Returns a builder that starts from this value. */
  public abstract Builder toBuilder();

  /** Builds a {@link MemoryRegion}. Each method sets the property of its name. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder device(String device);

    public abstract Builder id(long id);

    public abstract Builder bytes(long bytes);

    public abstract Builder protectionDomain(long protectionDomain);

    public abstract Builder owner(Owner owner);

    public abstract MemoryRegion build();
  }
}
