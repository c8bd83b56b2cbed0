package io.rdmamap.internal.device;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.fs.Dir;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Answers questions about one netdev or one port, reading as little as it can. */
public final class NetdevMapper {
  private final Devices devices;
  private final NetClass net;
  private final PortNetdevs netdevs;

  /** Laying out a switchdev device reads all its ports, so it must not happen for each of them. */
  private final Map<String, DeviceDir> asked = new HashMap<>();

  public NetdevMapper(Devices devices) {
    this.devices = devices;
    this.net = new NetClass(devices.sysfs());
    this.netdevs = new PortNetdevs(net);
  }

  private interface PortTest {
    boolean test(DeviceDir device, PortId id, Dir port);
  }

  /** Returns the ports that carry a netdev's RDMA traffic, trying the cheap ways first. */
  public ImmutableList<PortId> portsOf(String netdev) {
    Set<String> stack = net.stack(netdev);
    Set<Long> guids =
        stack.stream().map(net::ipoibGuid).filter(Objects::nonNull).collect(toImmutableSet());
    PortTest quick =
        guids.isEmpty()
            ? (device, id, port) -> anyIsIn(stack, netdevs.bound(device, id.number(), port), port)
            : (device, id, port) ->
                firstGid(port).filter(gid -> guids.contains(gid.interfaceId())).isPresent();
    ImmutableList<PortId> found = search(devices.find(likelyDevices(stack)), quick);
    if (found.isEmpty()) {
      found = search(devices.all(), quick);
    }
    // Only the whole GID table shows a container's macvlan, whose parent cannot be seen.
    return found.isEmpty()
        ? search(
            devices.all(),
            (device, id, port) -> !Collections.disjoint(stack, unlinked(device, id, port)))
        : found;
  }

  public ImmutableList<String> netdevsOf(PortId id) {
    DeviceDir device = devices.find(id.device());
    Dir port = devices.port(id);
    return device == null || port == null
        ? ImmutableList.of()
        : ImmutableList.copyOf(all(device, id, port));
  }

  /** Returns the visible netdevs at the bottom of a port's stack. */
  public ImmutableList<String> physicalNetdevsOf(PortId id) {
    DeviceDir device = asked.computeIfAbsent(id.device(), devices::find);
    Dir port = devices.port(id);
    if (device == null || port == null) {
      return ImmutableList.of();
    }
    // Upper devices come last: a bridge has other, unrelated interfaces beneath it too.
    Optional<String> base =
        firstVisible(netdevs.bound(device, id.number(), port), port)
            .or(
                () ->
                    allMeantHere(device, id, port).stream()
                        .filter(name -> net.dir(name) != null)
                        .findFirst());
    List<String> leaves = base.map(net::leaves).orElse(List.of());
    Set<String> served = new HashSet<>(netdevs.own(device, id.number()));
    base.ifPresent(bond -> served.addAll(netdevs.aggregated(device, bond)));
    return Collections.disjoint(leaves, served)
        ? ImmutableList.copyOf(leaves)
        : leaves.stream().filter(served::contains).collect(toImmutableList());
  }

  /**
   * Returns the netdevs of a port that no link leads down from. Where its own netdev is visible,
   * any other that its GIDs name is either linked to that or in another namespace.
   */
  private Collection<String> unlinked(DeviceDir device, PortId id, Dir port) {
    Optional<String> own = firstVisible(netdevs.bound(device, id.number(), port), port);
    return own.isPresent() && port.isKernfs()
        ? netdevs.aggregated(device, own.get())
        : allMeantHere(device, id, port);
  }

  private Optional<String> firstVisible(Set<String> names, Dir port) {
    return names.stream()
        .filter(name -> net.dir(name) != null && !isNamesake(name, port))
        .findFirst();
  }

  List<String> hardwareDevices(String netdev) {
    Dir dir = net.dir(netdev);
    return Devices.namesUnder(dir == null ? null : dir.probe("device"));
  }

  private Set<String> likelyDevices(Set<String> stack) {
    Set<String> names = new HashSet<>();
    stack.forEach(netdev -> names.addAll(hardwareDevices(netdev)));
    Dir software = devices.softwareDevices();
    if (software != null) {
      names.addAll(software.list());
    }
    return names;
  }

  private static ImmutableList<PortId> search(List<DeviceDir> candidates, PortTest test) {
    List<PortId> found = new ArrayList<>();
    for (DeviceDir device : candidates) {
      device
          .ports()
          .forEach(
              (id, port) -> {
                if (test.test(device, id, port)) {
                  found.add(id);
                }
              });
    }
    return ImmutableList.sortedCopyOf(found);
  }

  private Set<String> all(DeviceDir device, PortId id, Dir port) {
    LinkLayer layer = DeviceReader.linkLayer(port);
    return netdevs.all(
        device, id, port, layer, new GidReader(port, layer, NodeType.UNKNOWN).readAll());
  }

  /**
   * Returns a port's netdevs, less those whose name means another interface in this namespace. The
   * GID table names the netdevs of every namespace, and each pod has its own {@code net1}.
   */
  private Set<String> allMeantHere(DeviceDir device, PortId id, Dir port) {
    LinkLayer layer = DeviceReader.linkLayer(port);
    List<GidEntry> gids = new GidReader(port, layer, NodeType.UNKNOWN).readAll();
    Set<String> names = netdevs.all(device, id, port, layer, gids);
    names.removeIf(name -> net.isNamesake(name, gids));
    return names;
  }

  private boolean anyIsIn(Set<String> stack, Set<String> names, Dir port) {
    return names.stream().anyMatch(name -> stack.contains(name) && !isNamesake(name, port));
  }

  /**
   * A container's sysfs gives the name of the host's netdev, and the container's own {@code eth0}
   * is another interface. The default GID holds the real one's MAC address.
   */
  boolean isNamesake(String name, Dir port) {
    if (port.has("counters") || port.has("hw_counters") || port.has("cm_rx_msgs")) {
      return false;
    }
    Dir slots = port.dir("gid_attrs/ndevs");
    String address = net.address(name);
    if (slots == null || address == null || !name.equals(slots.probeText("0"))) {
      return false;
    }
    return firstGid(port)
        .flatMap(NetClass::macAddressIn)
        .filter(mac -> !mac.equals(address))
        .isPresent();
  }

  private static Optional<Gid> firstGid(Dir port) {
    Dir gids = port.child("gids");
    return Optional.ofNullable(gids == null ? null : gids.parse("0", Parser.GID));
  }
}
