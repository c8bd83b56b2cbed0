package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Longs;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.GidTable;
import io.rdmamap.testkit.internal.sysfs.Spelling;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Changes one network interface of a {@link FakeHost}. It is thread-safe. */
public final class FakeNetdev {
  private final Machine machine;
  private final String name;

  FakeNetdev(Machine machine, String name) {
    this.machine = machine;
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** The driver of its parent device, such as {@code mlx5_core}; empty for a virtual interface. */
  public Optional<String> driver() {
    return machine.get(() -> driverOf(dir()));
  }

  /** The interfaces directly beneath a VLAN, macvlan or bond. */
  public ImmutableList<FakeNetdev> lowers() {
    return linked("lower_");
  }

  private ImmutableList<FakeNetdev> linked(String prefix) {
    return dir().children().stream()
        .filter(entry -> entry.name().startsWith(prefix))
        .map(entry -> new FakeNetdev(machine, entry.name().substring(prefix.length())))
        .collect(toImmutableList());
  }

  /** The IP addresses, oldest first. */
  public ImmutableList<InetAddress> addresses() {
    return machine.get(() -> ImmutableList.copyOf(machine.addresses.get(name)));
  }

  /**
   * Adds an IPv4 or IPv6 address. Each RoCE port beneath this interface gets its GIDs, one for each
   * type, in the first free slots.
   */
  public FakeNetdev addAddress(String address) {
    add(parse(address));
    return this;
  }

  /** Removes an address. Its GID slots become holes, and later GIDs keep their indexes. */
  public FakeNetdev removeAddress(String address) {
    InetAddress parsed = parse(address);
    String gid = Spelling.gid(parsed);
    machine.run(
        () -> {
          // A capture may know an address from its GIDs alone.
          boolean[] found = {machine.addresses.remove(name, parsed)};
          forEachGidTable(gids -> found[0] |= gids.remove(gid, name));
          checkArgument(found[0], "%s has no address %s; it has %s", name, address, addresses());
          machine.pushes.netdev(name);
        });
    return this;
  }

  /**
   * Takes this interface's link away, or gives it back, as for one member of a bond. Ports stay as
   * they are.
   */
  public FakeNetdev carrier(boolean up) {
    machine.run(() -> setCarrier(up));
    return this;
  }

  /** A process is not shown the addresses of an interface in another namespace. */
  List<InetAddress> visibleAddresses() {
    return machine.get(() -> dir().exists() ? addresses() : List.of());
  }

  void add(InetAddress address) {
    machine.run(
        () -> {
          checkArgument(
              !addresses().contains(address), "%s has %s already", name, address.getHostAddress());
          List<String> beneath = selfAndBeneath().stream().map(FakeNetdev::name).toList();
          forEachGidTable(
              gids -> {
                if (gids.netdev().filter(beneath::contains).isPresent() && gids.isRoce()) {
                  gids.add(Spelling.gid(address), name);
                }
              });
          machine.addresses.put(name, address);
          machine.pushes.netdev(name);
        });
  }

  /** An unplugged device's tables have their turn when it is back. */
  private void forEachGidTable(Consumer<GidTable> change) {
    for (FakeDevice device : machine.devices) {
      device.whenPlugged(() -> device.ports().forEach(port -> change.accept(port.gids())));
    }
  }

  void setCarrier(boolean up) {
    Node dir = dir();
    if (dir.text("carrier").equals(up ? "0" : "1")) {
      Optional.ofNullable(Longs.tryParse(dir.text("carrier_changes")))
          .ifPresent(changes -> dir.put("carrier_changes", changes + 1));
    }
    dir.update("operstate", up ? "up" : "down").update("carrier", up ? 1 : 0);
    // IPoIB may not be loaded, so no test should count on it.
    if (!dir.text("addr_len").equals("20")) {
      machine.pushes.netdev(name);
    }
    // A bond or a VLAN has a carrier while anything beneath it has.
    for (FakeNetdev upper : linked("upper_")) {
      boolean any = upper.lowers().stream().anyMatch(FakeNetdev::hasCarrier);
      if (any != upper.hasCarrier()) {
        upper.setCarrier(any);
      }
    }
  }

  private boolean hasCarrier() {
    return dir().text("carrier").equals("1");
  }

  List<FakeNetdev> selfAndBeneath() {
    List<FakeNetdev> all = new ArrayList<>(List.of(this));
    for (int i = 0; i < all.size(); i++) {
      all.get(i).lowers().stream().filter(lower -> !all.contains(lower)).forEach(all::add);
    }
    return all;
  }

  Node dir() {
    return machine.classDir("net").at(name);
  }

  static Optional<String> driverOf(Node classDevice) {
    Node link = classDevice.at("device/driver");
    return link.isLink() ? Optional.of(link.linkTarget().replaceAll(".*/", "")) : Optional.empty();
  }

  static InetAddress parse(String address) {
    checkArgument(
        !address.contains("%") && InetAddresses.isInetAddress(address),
        "\"%s\" is not an IP address such as 192.0.2.1 or 2001:db8::1, with no prefix or zone",
        address);
    return InetAddresses.forString(address);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FakeNetdev that && machine == that.machine && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
