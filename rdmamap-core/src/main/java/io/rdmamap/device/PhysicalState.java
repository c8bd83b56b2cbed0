package io.rdmamap.device;

import java.util.OptionalInt;

/**
 * The state of a port's physical link. Names are open: one that a later kernel adds passes through.
 * Compare with {@code equals}.
 */
public final class PhysicalState extends OpenName {
  /** Powered down until the peer wakes it. */
  public static final PhysicalState SLEEP = new PhysicalState(1, "Sleep");

  /** Looking for a peer: often there is no cable. */
  public static final PhysicalState POLLING = new PhysicalState(2, "Polling");

  /** Switched off; on Ethernet, also no carrier. */
  public static final PhysicalState DISABLED = new PhysicalState(3, "Disabled");

  /** Negotiating with the peer. */
  public static final PhysicalState TRAINING = new PhysicalState(4, "PortConfigurationTraining");

  /** The link is up. */
  public static final PhysicalState LINK_UP = new PhysicalState(5, "LinkUp");

  /** Retraining after errors. */
  public static final PhysicalState LINK_ERROR_RECOVERY = new PhysicalState(6, "LinkErrorRecovery");

  /** In a physical test mode. */
  public static final PhysicalState PHY_TEST = new PhysicalState(7, "Phy Test");

  /** Absent or unreadable. */
  public static final PhysicalState UNKNOWN = new PhysicalState(NO_CODE, UNKNOWN_NAME);

  private static final PhysicalState[] CONSTANTS = {
    SLEEP, POLLING, DISABLED, TRAINING, LINK_UP, LINK_ERROR_RECOVERY, PHY_TEST, UNKNOWN
  };

  private PhysicalState(int code, String name) {
    super(code, name);
  }

  /** Returns the constant with the kernel's code, or else a new value with this code and name. */
  public static PhysicalState of(int code, String name) {
    PhysicalState known = find(CONSTANTS, checkCode(code), name);
    return known != null ? known : new PhysicalState(code, name);
  }

  /** Returns the constant with this name in any case, or else a new value with this name. */
  public static PhysicalState of(String name) {
    PhysicalState known = find(CONSTANTS, NO_CODE, name);
    return known != null ? known : new PhysicalState(NO_CODE, name);
  }

  /** Returns the kernel's code. */
  public OptionalInt code() {
    return optionalCode();
  }
}
