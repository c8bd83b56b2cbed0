package io.rdmamap.netlink;

/** How the kernel shows RDMA devices to network namespaces. */
public enum NamespaceMode {
  /** Every namespace sees every device, though sysfs shows counters only in the device's own. */
  SHARED,
  /** A device is in one namespace alone. */
  EXCLUSIVE
}
