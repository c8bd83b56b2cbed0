package io.rdmamap.device;

import com.google.auto.value.AutoValue;
import java.util.OptionalInt;

/** A character device through which programs use an RDMA device. The library never opens one. */
@AutoValue
public abstract class CharDevice {
  CharDevice() {}

  /** What a character device is for. Later releases may add kinds. */
  public enum Kind {
    /** Verbs: one for each device. */
    UVERBS("ib_uverbs"),
    /** Management datagrams: one for each InfiniBand or RoCE port. */
    UMAD("ib_umad"),
    /** Marks an InfiniBand port as a subnet manager for as long as it is open. */
    ISSM("ib_umad"),
    /** The user connection manager of old kernels. */
    UCM("ib_ucm"),
    /** The RDMA connection manager: one for the whole host. */
    RDMA_CM("rdma_ucm");

    private final String module;

    Kind(String module) {
      this.module = module;
    }

    /** Returns the kernel module that provides devices of this kind. */
    public String module() {
      return module;
    }
  }

  /** Starts a device that is not present in {@code /dev}. */
  public static Builder builder(Kind kind, String name) {
    return new AutoValue_CharDevice.Builder().kind(kind).name(name).present(false).missing(false);
  }

  /** What the device is for. */
  public abstract Kind kind();

  /** The name, such as {@code uverbs0}. Its number is unrelated to the RDMA device's name. */
  public abstract String name();

  /** The port that a umad or issm device belongs to. */
  public abstract OptionalInt port();

  /** The major device number. */
  public abstract OptionalInt major();

  /** The minor device number. */
  public abstract OptionalInt minor();

  abstract boolean present();

  abstract boolean missing();

  /** Returns whether the node is in this root's {@code /dev}. A container sees more than it has. */
  public final boolean isPresent() {
    return present();
  }

  /**
   * Returns whether this root has a {@code /dev/infiniband}, and the node is not in it. In a copy
   * of {@code /sys} alone a node is neither present nor missing.
   */
  public final boolean isMissing() {
    return missing();
  }

  /** Returns the node's path as the host names it, such as {@code /dev/infiniband/uverbs0}. */
  public final String path() {
    return "/dev/infiniband/" + name();
  }

  /** Builds a {@link CharDevice}. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder kind(Kind kind);

    abstract Builder name(String name);

    public abstract Builder port(OptionalInt port);

    public abstract Builder major(OptionalInt major);

    public abstract Builder minor(OptionalInt minor);

    public abstract Builder present(boolean present);

    public abstract Builder missing(boolean missing);

    public abstract CharDevice build();
  }
}
