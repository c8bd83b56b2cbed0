package io.rdmamap.it.kernel;

import static io.rdmamap.support.Await.await;

import com.google.common.net.InetAddresses;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.PortId;
import io.rdmamap.it.kernel.guest.Caller;
import java.nio.file.Path;
import java.util.Optional;

/** The guest as the library sees it. */
final class Live {
  static final RdmaHost HOST = RdmaHost.at(Path.of("/"));
  static final PortId RXE0 = new PortId("rxe0", 1);
  static final PortId RXE1 = new PortId("rxe1", 1);

  private Live() {}

  /** Waits until the kernel has given an IPv4 address a GID, asking without the library. */
  static void awaitGid(String device, String address) {
    await("a GID for " + address, () -> hasGid(device, address));
  }

  static boolean hasGid(String device, String address) {
    return Caller.ROOT.run("ibv_devinfo", "-v", "-d", device).text().contains(address + ",");
  }

  static Optional<GidEntry> gidOf(RdmaHost host, String device, String address) {
    return host.device(device).orElseThrow().ports().get(0).gids().stream()
        .filter(gid -> gid.ipAddress().equals(Optional.of(InetAddresses.forString(address))))
        .findFirst();
  }
}
