package io.rdmamap.netlink;

import com.google.common.base.Suppliers;
import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.netlink.internal.nldev.PortNetdev;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * Finds the netdev of a connection on one device. Netlink does not send it, and names only a port's
 * lowest interface, so the GID table decides: it knows which VLAN or bond has the source address.
 */
final class ConnectionNetdevs {
  private record Port(Map<Gid, String> byAddress, Optional<String> own) {}

  private final Supplier<Optional<RdmaDevice>> sysfs;
  private final List<PortNetdev> netlink;
  private final Map<Integer, Port> ports = new HashMap<>();

  /** Sysfs is read at most once, and only if a connection has a port. */
  ConnectionNetdevs(Supplier<Optional<RdmaDevice>> sysfs, List<PortNetdev> netlink) {
    this.sysfs = Suppliers.memoize(sysfs::get);
    this.netlink = netlink;
  }

  Optional<String> find(OptionalInt number, Optional<CmAddress> source) {
    if (number.isEmpty()) {
      return Optional.empty();
    }
    Port port = ports.computeIfAbsent(number.getAsInt(), this::read);
    String exact = source.isEmpty() ? null : port.byAddress().get(source.get().gid());
    return exact == null || exact.isEmpty() ? port.own() : Optional.of(exact);
  }

  private Port read(int number) {
    Optional<RdmaPort> port = sysfs.get().flatMap(device -> device.port(number));
    Map<Gid, String> byAddress = new HashMap<>();
    for (GidEntry entry : port.<List<GidEntry>>map(RdmaPort::gids).orElse(List.of())) {
      // A VLAN has the same link-local address as its parent, which then decides nothing.
      entry
          .netdev()
          .ifPresent(n -> byAddress.merge(entry.gid(), n, (a, b) -> a.equals(b) ? a : ""));
    }
    Optional<String> own =
        netlink.stream()
            .filter(each -> each.portId().number() == number)
            .findFirst()
            .flatMap(PortNetdev::netdev)
            .or(() -> port.map(RdmaPort::netdevs).filter(n -> n.size() == 1).map(n -> n.get(0)));
    return new Port(byAddress, own);
  }
}
