package io.rdmamap.netlink;

import com.google.common.collect.ImmutableList;

/**
 * A queue pair's transport. A code that a later kernel adds passes through, so compare with {@code
 * equals}.
 */
public final class QpType extends KernelCode {
  /** Subnet management: QP 0. */
  public static final QpType SMI = new QpType(0, "SMI");

  /** General services, such as connection management: QP 1. */
  public static final QpType GSI = new QpType(1, "GSI");

  /** Reliable connected. */
  public static final QpType RC = new QpType(2, "RC");

  /** Unreliable connected. */
  public static final QpType UC = new QpType(3, "UC");

  /** Unreliable datagram. */
  public static final QpType UD = new QpType(4, "UD");

  /** Raw IPv6 datagrams. */
  public static final QpType RAW_IPV6 = new QpType(5, "RAW_IPV6");

  /** Raw datagrams with an EtherType. */
  public static final QpType RAW_ETHERTYPE = new QpType(6, "RAW_ETHERTYPE");

  /** Raw Ethernet frames. */
  public static final QpType RAW_PACKET = new QpType(8, "RAW_PACKET");

  /** The sending side of an extended reliable connection. */
  public static final QpType XRC_INI = new QpType(9, "XRC_INI");

  /** The receiving side of an extended reliable connection. */
  public static final QpType XRC_TGT = new QpType(10, "XRC_TGT");

  /** A driver's own transport. */
  public static final QpType DRIVER = new QpType(255, "DRIVER");

  private static final ImmutableList<QpType> KNOWN =
      ImmutableList.of(
          SMI, GSI, RC, UC, UD, RAW_IPV6, RAW_ETHERTYPE, RAW_PACKET, XRC_INI, XRC_TGT, DRIVER);

  private QpType(int code, String name) {
    super(code, name);
  }

  /** Returns the constant with the kernel's code, or a value named like {@code UNKNOWN_42}. */
  public static QpType of(int code) {
    return withCode(KNOWN, code, QpType::new);
  }

  /** Returns the constants, in the order of their codes. */
  public static ImmutableList<QpType> known() {
    return KNOWN;
  }
}
