package io.rdmamap.netlink;

import java.util.OptionalLong;

/**
 * A registered memory region. Its keys are left out on purpose: they grant access to it.
 *
 * @param device the name of the RDMA device
 * @param id netlink's number for it, unique on the device. Empty before Linux 5.1.
 * @param bytes its length, unsigned
 * @param protectionDomain netlink's number for its protection domain. Empty for the kernel's own.
 * @param owner who created it
 */
public record MemoryRegion(
    String device, OptionalLong id, long bytes, OptionalLong protectionDomain, Owner owner) {

  /** Whether it spans the whole address space, as an implicit on-demand region does. */
  public boolean coversAddressSpace() {
    return bytes() < 0;
  }
}
