package io.rdmamap.internal.device;

import io.rdmamap.device.NodeType;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Works out an Ethernet port's RDMA MTU from its netdev's, as its driver does. */
final class RdmaMtu {
  private static final int LEAST = 256;
  private static final int MOST = 4096;

  /** What the kernel's {@code iboe_get_mtu} leaves for headers. */
  private static final int ROCE_HEADERS = 96;

  private static final int RXE_HEADERS = 80;

  private RdmaMtu() {}

  static OptionalInt of(int netdevMtu, @Nullable String driver, NodeType nodeType) {
    int headers =
        switch (driver == null ? "" : driver) {
          case "rxe" -> RXE_HEADERS;
          case "ice", "i40e", "idpf", "mana" -> 0;
          default -> nodeType.equals(NodeType.RNIC) ? 0 : ROCE_HEADERS;
        };
    int payload = netdevMtu - headers;
    // Drivers differ where no size fits, and a hypervisor chooses for its own.
    return payload < LEAST || "vmw_pvrdma".equals(driver)
        ? OptionalInt.empty()
        : OptionalInt.of(Math.min(MOST, Integer.highestOneBit(payload)));
  }
}
