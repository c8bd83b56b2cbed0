package io.rdmamap.netlink;

import com.google.common.collect.ImmutableList;

/**
 * The state of an rdma_cm ID. A code that a later kernel adds passes through, so compare with
 * {@code equals}.
 */
public final class ConnectionState extends KernelCode {
  /** Created, with no address. */
  public static final ConnectionState IDLE = new ConnectionState(0, "IDLE");

  /** Resolving the peer's address. */
  public static final ConnectionState ADDR_QUERY = new ConnectionState(1, "ADDR_QUERY");

  /** The peer's address is resolved. */
  public static final ConnectionState ADDR_RESOLVED = new ConnectionState(2, "ADDR_RESOLVED");

  /** Resolving the route. */
  public static final ConnectionState ROUTE_QUERY = new ConnectionState(3, "ROUTE_QUERY");

  /** Ready to connect. */
  public static final ConnectionState ROUTE_RESOLVED = new ConnectionState(4, "ROUTE_RESOLVED");

  /** Connecting or connected: the kernel does not tell them apart. */
  public static final ConnectionState CONNECT = new ConnectionState(5, "CONNECT");

  /** Disconnected, and not yet destroyed. */
  public static final ConnectionState DISCONNECT = new ConnectionState(6, "DISCONNECT");

  /** Bound to a local address. */
  public static final ConnectionState ADDR_BOUND = new ConnectionState(7, "ADDR_BOUND");

  /** Accepting connections. */
  public static final ConnectionState LISTEN = new ConnectionState(8, "LISTEN");

  /** Its device is going away. */
  public static final ConnectionState DEVICE_REMOVAL = new ConnectionState(9, "DEVICE_REMOVAL");

  /** Being destroyed. */
  public static final ConnectionState DESTROYING = new ConnectionState(10, "DESTROYING");

  private static final ImmutableList<ConnectionState> KNOWN =
      ImmutableList.of(
          IDLE,
          ADDR_QUERY,
          ADDR_RESOLVED,
          ROUTE_QUERY,
          ROUTE_RESOLVED,
          CONNECT,
          DISCONNECT,
          ADDR_BOUND,
          LISTEN,
          DEVICE_REMOVAL,
          DESTROYING);

  private ConnectionState(int code, String name) {
    super(code, name);
  }

  /** Returns the constant with the kernel's code, or a value named like {@code UNKNOWN_42}. */
  public static ConnectionState of(int code) {
    return withCode(KNOWN, code, ConnectionState::new);
  }

  /** Returns the constants, in the order of their codes. */
  public static ImmutableList<ConnectionState> known() {
    return KNOWN;
  }
}
