package io.rdmamap.device;

import java.util.OptionalInt;

/**
 * A character device through which programs use an RDMA device. The library never opens one.
 *
 * @param kind what the device is for
 * @param name the name, such as {@code uverbs0}. Its number is unrelated to the RDMA device's name.
 * @param port the port that a umad or issm device belongs to
 * @param major the major device number
 * @param minor the minor device number
 * @param isPresent whether the node is in this root's {@code /dev}. A container sees more than it
 *     has.
 * @param isMissing whether this root has a {@code /dev/infiniband}, and the node is not in it. In a
 *     copy of {@code /sys} alone a node is neither present nor missing.
 */
public record CharDevice(
    Kind kind,
    String name,
    OptionalInt port,
    OptionalInt major,
    OptionalInt minor,
    boolean isPresent,
    boolean isMissing) {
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

  /** Returns the node's path as the host names it, such as {@code /dev/infiniband/uverbs0}. */
  public String path() {
    return "/dev/infiniband/" + name();
  }
}
