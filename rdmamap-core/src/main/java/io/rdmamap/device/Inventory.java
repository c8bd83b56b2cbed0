package io.rdmamap.device;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import java.util.Optional;

/** A host's RDMA devices, and what could not be read while listing them. */
@AutoValue
public abstract class Inventory {
  Inventory() {}

  /** Returns an inventory of these devices, in the order given. */
  public static Inventory of(Iterable<RdmaDevice> devices, Iterable<Problem> problems) {
    return new AutoValue_Inventory(ImmutableList.copyOf(devices), ImmutableList.copyOf(problems));
  }

  /** The devices. A host lists them in the natural order of their names. */
  public abstract ImmutableList<RdmaDevice> devices();

  /** What exists but could not be read. A file that a driver does not have is no problem. */
  public abstract ImmutableList<Problem> problems();

  /** Returns the device with this name. */
  public final Optional<RdmaDevice> device(String name) {
    return devices().stream().filter(device -> device.name().equals(name)).findFirst();
  }

  /** Returns the ports of all devices. */
  public final ImmutableList<RdmaPort> ports() {
    return devices().stream().flatMap(device -> device.ports().stream()).collect(toImmutableList());
  }

  /** Returns the port with this ID. */
  public final Optional<RdmaPort> port(PortId id) {
    return device(id.device()).flatMap(device -> device.port(id.number()));
  }
}
