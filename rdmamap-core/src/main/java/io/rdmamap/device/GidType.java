package io.rdmamap.device;

/**
 * The protocol that a GID table entry selects. Names are open: one that a later kernel adds passes
 * through. Compare with {@code equals}.
 */
public final class GidType extends OpenName {
  /** InfiniBand, and fabrics that address as it does, such as EFA. */
  public static final GidType INFINIBAND = new GidType("IB");

  /** RoCE directly on Ethernet, which cannot be routed. */
  public static final GidType ROCE_V1 = new GidType("RoCE v1");

  /** RoCE over UDP. */
  public static final GidType ROCE_V2 = new GidType("RoCE v2");

  /** iWARP, whose one GID holds a MAC address. */
  public static final GidType IWARP = new GidType("iWARP");

  /** Absent or unreadable. */
  public static final GidType UNKNOWN = new GidType(UNKNOWN_NAME);

  private static final GidType[] CONSTANTS = {INFINIBAND, ROCE_V1, ROCE_V2, IWARP, UNKNOWN};

  private GidType(String name) {
    super(NO_CODE, name);
  }

  /** Returns the constant with this name in any case, or else a new value with this name. */
  public static GidType of(String name) {
    GidType known = find(CONSTANTS, NO_CODE, name);
    return known != null ? known : new GidType(name);
  }
}
