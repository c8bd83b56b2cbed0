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

  /**
   * Returns whether everything could be read. If not, a device, port or value that is missing here
   * may still exist; {@link #lacks(PortId, Problem.Aspect)} tells which.
   */
  public final boolean isComplete() {
    return problems().isEmpty();
  }

  /** Returns whether a problem may have cost a device, or any of its ports, some of an aspect. */
  public final boolean lacks(String device, Problem.Aspect aspect) {
    return problems().stream().anyMatch(problem -> problem.affects(device, aspect));
  }

  /**
   * Returns whether a problem may have cost a port some of an aspect. With {@code PORTS}, that is
   * whether a port that is missing here may exist all the same.
   */
  public final boolean lacks(PortId port, Problem.Aspect aspect) {
    return problems().stream().anyMatch(problem -> problem.affects(port, aspect));
  }

  /** Returns whether ports that a filter keeps may exist beyond {@link #ports()}. */
  public final boolean lacksPorts(DeviceFilter among) {
    return problems().stream().anyMatch(problem -> hidesPorts(problem, among));
  }

  private boolean hidesPorts(Problem problem, DeviceFilter among) {
    String name = problem.device().orElse(null);
    if (name == null || !problem.affects(name, Problem.Aspect.PORTS)) {
      return false;
    }
    return problem
        .portId()
        .map(id -> among.includesPort(id) && port(id).isEmpty())
        .orElseGet(
            () ->
                among.includesDevice(name)
                    && device(name).map(device -> device.ports().isEmpty()).orElse(true));
  }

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
