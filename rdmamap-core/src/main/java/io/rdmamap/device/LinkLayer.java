package io.rdmamap.device;

/**
 * A port's link layer. Names are open: one that a later kernel adds passes through. Compare with
 * {@code equals}.
 */
public final class LinkLayer extends OpenName {
  /** InfiniBand or Omni-Path. */
  public static final LinkLayer INFINIBAND = new LinkLayer("InfiniBand");

  /** RoCE or iWARP. */
  public static final LinkLayer ETHERNET = new LinkLayer("Ethernet");

  /** Neither, as on EFA. Sysfs spells this {@code Unknown}. */
  public static final LinkLayer UNSPECIFIED = new LinkLayer("Unspecified");

  /** Absent or unreadable. */
  public static final LinkLayer UNKNOWN = new LinkLayer(UNKNOWN_NAME);

  private static final LinkLayer[] CONSTANTS = {INFINIBAND, ETHERNET, UNSPECIFIED, UNKNOWN};

  private LinkLayer(String name) {
    super(NO_CODE, name);
  }

  /** Returns the constant with this name in any case, or else a new value with this name. */
  public static LinkLayer of(String name) {
    LinkLayer known = find(CONSTANTS, NO_CODE, name);
    return known != null ? known : new LinkLayer(name);
  }
}
