package io.rdmamap.device;

import java.util.OptionalInt;

/**
 * A port's logical state. Names are open: one that a later kernel adds passes through. Compare with
 * {@code equals}.
 */
public final class PortState extends OpenName {
  /** No state. */
  public static final PortState NOP = new PortState(0, "NOP");

  /** The link is down. */
  public static final PortState DOWN = new PortState(1, "DOWN");

  /** The link is up, but no subnet manager has configured the port. */
  public static final PortState INIT = new PortState(2, "INIT");

  /** Configured, and about to become active. */
  public static final PortState ARMED = new PortState(3, "ARMED");

  /** Ready for traffic. */
  public static final PortState ACTIVE = new PortState(4, "ACTIVE");

  /** Active, and recovering from a link error. */
  public static final PortState ACTIVE_DEFER = new PortState(5, "ACTIVE_DEFER");

  /** Absent or unreadable. */
  public static final PortState UNKNOWN = new PortState(NO_CODE, UNKNOWN_NAME);

  private static final PortState[] CONSTANTS = {
    NOP, DOWN, INIT, ARMED, ACTIVE, ACTIVE_DEFER, UNKNOWN
  };

  private PortState(int code, String name) {
    super(code, name);
  }

  /** Returns the constant with the kernel's code, or else a new value with this code and name. */
  public static PortState of(int code, String name) {
    PortState known = find(CONSTANTS, checkCode(code), name);
    return known != null ? known : new PortState(code, name);
  }

  /** Returns the constant with this name in any case, or else a new value with this name. */
  public static PortState of(String name) {
    PortState known = find(CONSTANTS, NO_CODE, name);
    return known != null ? known : new PortState(NO_CODE, name);
  }

  /** Returns the kernel's code. */
  public OptionalInt code() {
    return optionalCode();
  }
}
