package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkNotNull;

import io.rdmamap.device.Guid;
import io.rdmamap.testkit.internal.sysfs.Names;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How one device differs from its {@link DeviceProfile}. Every setting is optional. */
public final class DeviceSpec {
  final DeviceProfile profile;
  final String name;
  final PciSpec pci = new PciSpec();
  final Map<String, String> files = new LinkedHashMap<>();
  final Set<Integer> downPorts = new HashSet<>();
  @Nullable List<String> netdevs;
  @Nullable String bond;
  @Nullable String parent;
  @Nullable String sibling;
  @Nullable Long nodeGuid;
  @Nullable String rate;
  @Nullable String planes;
  boolean switchdev;
  boolean internal;
  int ports;
  int uplinks = 1;
  int gidSlots;
  long rxFlow;
  long txFlow;
  boolean deviceNodes = true;

  DeviceSpec(DeviceProfile profile, String name) {
    this.profile = checkNotNull(profile);
    this.name = Names.device(name);
  }

  /**
   * Names the netdevs, one for each port, or the two members of a bond. The default is the first
   * free {@code ethN} or {@code ibN}. An InfiniBand device given no names has no IPoIB.
   */
  public DeviceSpec netdevs(String... names) {
    netdevs = Arrays.stream(names).map(Names::netdev).toList();
    return this;
  }

  /** Names the bond of a {@link DeviceProfile#MLX5_BOND}. The default is the first free bondN. */
  public DeviceSpec bond(String netdev) {
    bond = Names.netdev(netdev);
    return this;
  }

  /** Names the physical function, declared earlier, of a virtual function or sub-function. */
  public DeviceSpec parent(String device) {
    parent = checkNotNull(device);
    return this;
  }

  /**
   * Makes this the next function of an earlier device's card, which is how most drivers show the
   * second port of an adapter. On mlx5 they share a system image GUID.
   */
  public DeviceSpec sameAdapterAs(String device) {
    sibling = checkNotNull(device);
    return this;
  }

  /**
   * Puts a {@link DeviceProfile#MLX5_ROCE} in switchdev mode. Port 1 then represents the function
   * itself and is down, the next ones this many VFs, and the last is the uplink. None has a GID,
   * all show the same {@code counters}, and {@code hw_counters} are the device's. The one netdev
   * that can be named is the uplink's, such as {@code eth0}; the VFs' representors are {@code
   * eth0r0} on.
   */
  public DeviceSpec switchdev(int virtualFunctions) {
    return switchdev(virtualFunctions, 1);
  }

  /**
   * As {@link #switchdev(int)}, for a card whose PCI functions have a cable each and share one
   * device, as the planes of a ConnectX-8 do. The ports repeat for each function: with one VF and
   * four uplinks, ports 3, 6, 9 and 12 are the cables. Each uplink has a netdev that can be named.
   */
  public DeviceSpec switchdev(int virtualFunctions, int uplinks) {
    checkArgument(virtualFunctions >= 0, "%s cannot have %s VFs", name, virtualFunctions);
    checkArgument(uplinks >= 1 && uplinks <= 8, "%s cannot have %s uplinks", name, uplinks);
    this.switchdev = true;
    this.uplinks = uplinks;
    return ports((virtualFunctions + 2) * uplinks);
  }

  /**
   * Adds the device for subnet management to a {@link DeviceProfile#CONNECTX8}. Its four ports are
   * the link's planes: each shows a quarter of the traffic, and all of the errors.
   */
  public DeviceSpec planes(String device) {
    planes = Names.device(device);
    return this;
  }

  /**
   * Makes a {@link DeviceProfile#MLX5} one of the four functions that manage the NVSwitches of a
   * B200 node, at 100 Gb/s. On a card's first two, reading an error counter fails.
   */
  public DeviceSpec nvSwitchManagement() {
    internal = true;
    return this;
  }

  public DeviceSpec pci(Consumer<PciSpec> settings) {
    settings.accept(pci);
    return this;
  }

  /** Sets the number of ports, from 1 to 254. */
  public DeviceSpec ports(int count) {
    checkArgument(count >= 1 && count <= 254, "%s cannot have %s ports", name, count);
    ports = count;
    return this;
  }

  /** Sets the node GUID, as sysfs spells it: {@code 0002:c903:0000:0010}. */
  public DeviceSpec nodeGuid(String guid) {
    nodeGuid = Guid.parse(guid).bits();
    return this;
  }

  /** Sets the firmware version to any text. */
  public DeviceSpec firmwareVersion(String version) {
    return file("fw_ver", version + "\n");
  }

  /** Sets the node description to any text. */
  public DeviceSpec description(String description) {
    return file("node_desc", description + "\n");
  }

  /** Sets every port's rate, as sysfs spells it: {@code 200 Gb/sec (4X HDR)}. */
  public DeviceSpec rate(String rate) {
    this.rate = checkNotNull(rate);
    return this;
  }

  /** Sets the size of each GID table. A small one makes a host with many ports quick to build. */
  public DeviceSpec gidSlots(int count) {
    checkArgument(count >= 1 && count <= 4096, "%s cannot have %s GID slots", name, count);
    gidSlots = count;
    return this;
  }

  /** Leaves a port unused: down from the start, with no error counted. */
  public DeviceSpec portDown(int port) {
    downPorts.add(port);
    return this;
  }

  /** Gives every port steady traffic, as {@link FakePort#flow} does. */
  public DeviceSpec flow(long rxBytesPerSecond, long txBytesPerSecond) {
    checkArgument(rxBytesPerSecond >= 0 && txBytesPerSecond >= 0, "a flow cannot be negative");
    rxFlow = rxBytesPerSecond;
    txFlow = txBytesPerSecond;
    return this;
  }

  /** Leaves the device's nodes out of {@code /dev}, as in a container that was not given it. */
  public DeviceSpec withoutDeviceNodes() {
    deviceNodes = false;
    return this;
  }

  /** Adds or replaces a file, by its path within the device's directory. No newline is added. */
  public DeviceSpec file(String path, String content) {
    checkArgument(!path.startsWith("/"), "\"%s\" must be relative to the device", path);
    files.put(Names.path(path), checkNotNull(content));
    return this;
  }
}
