package io.rdmamap.testkit;

import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.testkit.internal.PluginContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The common ways in which a rail goes wrong, for {@link FakeHost#inject} and the command's {@code
 * --fault}. For a single file that fails, see {@link Fault}.
 */
public enum HostFault {
  /** The rail's link is down, and with it the virtual functions that share its cable. */
  DEAD_RAIL,
  /** The link is up, but has trained at a fraction of its rate. */
  SLOW_LINK,
  /**
   * The link is up at its full rate. It has had many errors, and has more as the clock advances. On
   * Ethernet, lane 3 of its optic is also dim and noisy.
   */
  WORN_CABLE,
  /** The device's firmware does not answer, as after {@link FakeDevice#hang}. */
  HUNG_ADAPTER;

  /** Finds a fault by the name that {@link #toString} gives, in any case, with - or _. */
  public static HostFault named(String name) {
    String wanted = name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    for (HostFault fault : values()) {
      if (fault.toString().equals(wanted)) {
        return fault;
      }
    }
    throw new IllegalArgumentException(
        "no fault is named \"" + name + "\"; choose from " + Arrays.toString(values()));
  }

  /** The name as the command spells it, such as {@code dead-rail}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  void strike(FakeHost fake, FakePort rail, List<RdmaDevice> devices) {
    List<FakePort> link = new ArrayList<>(List.of(rail));
    for (PortId other : sharingTheCable(rail, devices)) {
      link.add(fake.port(other.device(), other.number()));
    }
    switch (this) {
      case DEAD_RAIL -> link.forEach(FakePort::linkDown);
      case SLOW_LINK -> link.forEach(FakePort::slowDown);
      case WORN_CABLE -> {
        link.forEach(FakePort::wearCable);
        var wear = PluginContext.of(fake.host()).get(PluginContext.CableWear.class);
        link.stream()
            .flatMap(port -> port.physicalNetdevs().stream().limit(1))
            .map(FakeNetdev::name)
            .distinct()
            .forEach(wear::wear);
      }
      case HUNG_ADAPTER -> rail.device().hang();
    }
  }

  /** The other ports of a rail's physical function and of its virtual and sub-functions. */
  private static List<PortId> sharingTheCable(FakePort rail, List<RdmaDevice> devices) {
    String name = rail.device().name();
    Optional<PciAddress> function =
        devices.stream()
            .filter(device -> device.name().equals(name))
            .findFirst()
            .flatMap(HostFault::physicalFunction);
    return devices.stream()
        .filter(device -> !device.name().equals(name))
        .filter(device -> function.isPresent() && physicalFunction(device).equals(function))
        .flatMap(device -> device.ports().stream())
        .filter(port -> !port.role().isView())
        .filter(port -> port.role() == PortRole.UPLINK || port.number() == rail.number())
        .map(RdmaPort::id)
        .toList();
  }

  private static Optional<PciAddress> physicalFunction(RdmaDevice device) {
    return device.pciFunction().flatMap(PciFunction::physicalFunction).or(device::pciAddress);
  }
}
