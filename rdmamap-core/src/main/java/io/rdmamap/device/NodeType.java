package io.rdmamap.device;

import java.util.OptionalInt;

/**
 * The kind of node that a device is. Names are open: one that a later kernel adds passes through.
 * Compare with {@code equals}.
 */
public final class NodeType extends OpenName {
  /** An InfiniBand or RoCE channel adapter. */
  public static final NodeType CA = new NodeType(1, "CA");

  /** A switch. */
  public static final NodeType SWITCH = new NodeType(2, "switch");

  /** A router. */
  public static final NodeType ROUTER = new NodeType(3, "router");

  /** An iWARP adapter. */
  public static final NodeType RNIC = new NodeType(4, "RNIC");

  /** A Cisco usNIC. */
  public static final NodeType USNIC = new NodeType(5, "usNIC");

  /** A Cisco usNIC over UDP. */
  public static final NodeType USNIC_UDP = new NodeType(6, "usNIC UDP");

  /** None of these, as EFA reports. */
  public static final NodeType UNSPECIFIED = new NodeType(7, "unspecified");

  /** Absent or unreadable. */
  public static final NodeType UNKNOWN = new NodeType(NO_CODE, UNKNOWN_NAME);

  private static final NodeType[] CONSTANTS = {
    CA, SWITCH, ROUTER, RNIC, USNIC, USNIC_UDP, UNSPECIFIED, UNKNOWN
  };

  private NodeType(int code, String name) {
    super(code, name);
  }

  /** Returns the constant with the kernel's code, or else a new value with this code and name. */
  public static NodeType of(int code, String name) {
    NodeType known = find(CONSTANTS, checkCode(code), name);
    return known != null ? known : new NodeType(code, name);
  }

  /** Returns the constant with this name in any case, or else a new value with this name. */
  public static NodeType of(String name) {
    NodeType known = find(CONSTANTS, NO_CODE, name);
    return known != null ? known : new NodeType(NO_CODE, name);
  }

  /** Returns the kernel's code. */
  public OptionalInt code() {
    return optionalCode();
  }
}
