package io.rdmamap.internal.device;

import io.rdmamap.device.Bond;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.fs.Dir;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What links netdevs and RDMA devices, to tell whom a netdev's change concerns without asking a
 * driver. Names serve for a netdev that has gone, indexes for one that was renamed, and the devices
 * of its hardware for one that is new.
 */
public record NetdevTies(Set<String> netdevs, Set<String> indexes, Set<String> devices) {
  public static final NetdevTies NONE = new NetdevTies(Set.of(), Set.of(), Set.of());

  public boolean overlaps(NetdevTies other) {
    return netdevs.stream().anyMatch(other.netdevs::contains)
        || indexes.stream().anyMatch(other.indexes::contains)
        || devices.stream().anyMatch(other.devices::contains);
  }

  /** Reads ties during one look at a root. */
  public static final class Reader {
    private final NetClass net;
    private final NetdevMapper mapper;

    public Reader(Devices look) {
      this.net = new NetClass(look.sysfs());
      this.mapper = new NetdevMapper(look);
    }

    public NetdevTies of(RdmaDevice device) {
      Set<String> names = new HashSet<>(device.netdevs());
      for (RdmaPort port : device.ports()) {
        port.bond().ifPresent(bond -> bond.members().forEach(m -> names.add(m.netdev())));
      }
      return new NetdevTies(Set.copyOf(names), indexes(names), Set.of(device.name()));
    }

    /** Returns the ties of these netdevs and of all beneath them, as beneath a new VLAN. */
    public NetdevTies around(Collection<String> netdevs) {
      Set<String> names = new HashSet<>();
      netdevs.forEach(netdev -> names.addAll(net.stack(netdev)));
      Set<String> devices = new HashSet<>();
      names.forEach(name -> devices.addAll(mapper.hardwareDevices(name)));
      return new NetdevTies(names, indexes(names), devices);
    }

    private Set<String> indexes(Set<String> names) {
      Set<String> indexes = new HashSet<>();
      for (String name : names) {
        Dir dir = net.dir(name);
        String index = dir == null ? null : dir.probeText("ifindex");
        if (index != null) {
          indexes.add(index);
        }
      }
      return Set.copyOf(indexes);
    }

    /** Returns the netdev that has a carrier just while the port has a link, if it is visible. */
    public @Nullable String carrier(RdmaPort port) {
      if (!port.linkLayer().equals(LinkLayer.ETHERNET)) {
        return null; // IPoIB also loses its carrier when only its multicast group does.
      } else if (port.bond().isPresent() && port.role().carriesWholeBond()) {
        return port.bond().map(Bond::netdev).get();
      }
      List<String> own = mapper.physicalNetdevsOf(port.id());
      return own.size() == 1 ? own.get(0) : null;
    }
  }
}
