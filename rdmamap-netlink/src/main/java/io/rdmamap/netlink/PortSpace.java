package io.rdmamap.netlink;

import com.google.common.collect.ImmutableList;

/**
 * The set of port numbers that an rdma_cm ID's port belongs to. A code that a later kernel adds
 * passes through, so compare with {@code equals}.
 */
public final class PortSpace extends KernelCode {
  /** Datagrams that interoperate with IPoIB. */
  public static final PortSpace IPOIB = new PortSpace(0x0002, "IPOIB");

  /** Reliable connections. */
  public static final PortSpace TCP = new PortSpace(0x0106, "TCP");

  /** Unreliable datagrams. */
  public static final PortSpace UDP = new PortSpace(0x0111, "UDP");

  /** Any InfiniBand service. */
  public static final PortSpace IB = new PortSpace(0x013f, "IB");

  private static final ImmutableList<PortSpace> KNOWN = ImmutableList.of(IPOIB, TCP, UDP, IB);

  private PortSpace(int code, String name) {
    super(code, name);
  }

  /** Returns the constant with the kernel's code, or a value named like {@code UNKNOWN_42}. */
  public static PortSpace of(int code) {
    return withCode(KNOWN, code, PortSpace::new);
  }

  /** Returns the constants, in the order of their codes. */
  public static ImmutableList<PortSpace> known() {
    return KNOWN;
  }
}
