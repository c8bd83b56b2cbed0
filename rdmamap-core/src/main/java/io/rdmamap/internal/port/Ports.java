package io.rdmamap.internal.port;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.deadline.Timekeeper;
import io.rdmamap.internal.device.DeviceReader;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.device.GidReader;
import io.rdmamap.internal.device.NetdevMapper;
import io.rdmamap.internal.device.TimedInventory;
import io.rdmamap.internal.fs.Looks;
import io.rdmamap.internal.fs.Sysfs;
import java.util.Collection;
import java.util.List;

/** Reads only what meters and lanes need to know of a host's ports, under its deadline. */
public final class Ports {
  /** The physical netdevs of each port, and what could not be read on the way to them. */
  public record Wiring(
      ImmutableListMultimap<PortId, String> netdevs, ImmutableList<Problem> problems) {}

  private Ports() {}

  /**
   * As {@link RdmaHost#inventory}, but a GID table is read only until it shows whether a job can
   * use the port. The rails come out the same, while GIDs and upper netdevs may be missing.
   */
  public static Inventory briefInventory(RdmaHost host) {
    return inventory(host, GidReader.Depth.UNTIL_USABLE);
  }

  /** As {@link RdmaHost#inventory}, with too few GIDs to tell whether a job can use a port. */
  public static Inventory hardware(RdmaHost host) {
    return inventory(host, GidReader.Depth.START);
  }

  private static Inventory inventory(RdmaHost host, GidReader.Depth depth) {
    Devices look = new Devices(Sysfs.at(host.root()), host.filter(), depth);
    return supervisor(host) instanceof Timekeeper keeper
        ? TimedInventory.read(look, look.all(), keeper)
        : DeviceReader.read(look, look.all());
  }

  /** Lists all devices' names, whatever the filter, without following a link. */
  public static List<String> allDeviceNames(RdmaHost host) {
    return Sysfs.at(host.root()).deviceNames();
  }

  /** As {@link RdmaHost#physicalNetdevsOf}, reading once what the ports share. */
  public static Wiring wiring(RdmaHost host, Collection<PortId> ports) {
    return supervisor(host)
        .lookUp(
            "netdevs",
            () -> {
              Sysfs look = host.source(Looks.class).orElse(Looks.APART).at(host.root());
              NetdevMapper mapper = new NetdevMapper(new Devices(look, host.filter()));
              var netdevs = ImmutableListMultimap.<PortId, String>builder();
              ImmutableSet.copyOf(ports)
                  .forEach(port -> netdevs.putAll(port, mapper.physicalNetdevsOf(port)));
              return new Wiring(netdevs.build(), ImmutableList.copyOf(look.problems()));
            });
  }

  private static Supervisor supervisor(RdmaHost host) {
    return host.source(Supervisor.class).orElse(Supervisor.NONE);
  }
}
