package io.rdmamap.device;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A host's RDMA devices, and what could not be read while listing them. */
public final class Inventory {
  private final ImmutableList<RdmaDevice> devices;
  private final ImmutableList<Problem> problems;

  /** Made on first use, since most callers only want the list. A race makes an equal one. */
  private @Nullable Index index;

  private Inventory(ImmutableList<RdmaDevice> devices, ImmutableList<Problem> problems) {
    this.devices = devices;
    this.problems = problems;
  }

  /** Returns an inventory of these devices, in the order given. */
  public static Inventory of(Iterable<RdmaDevice> devices, Iterable<Problem> problems) {
    return new Inventory(ImmutableList.copyOf(devices), ImmutableList.copyOf(problems));
  }

  /** The devices. A host lists them in the natural order of their names. */
  public ImmutableList<RdmaDevice> devices() {
    return devices;
  }

  /** What exists but could not be read. A file that a driver does not have is no problem. */
  public ImmutableList<Problem> problems() {
    return problems;
  }

  /**
   * Returns whether everything could be read. If not, a device, port or value that is missing here
   * may still exist; {@link #lacks(PortId, Problem.Aspect)} tells which.
   */
  public boolean isComplete() {
    return problems().isEmpty();
  }

  /** Returns whether a problem may have cost a device, or any of its ports, some of an aspect. */
  public boolean lacks(String device, Problem.Aspect aspect) {
    return near(device).anyMatch(problem -> problem.affects(device, aspect));
  }

  /**
   * Returns whether a problem may have cost a port some of an aspect. With {@code PORTS}, that is
   * whether a port that is missing here may exist all the same.
   */
  public boolean lacks(PortId port, Problem.Aspect aspect) {
    return near(port.device()).anyMatch(problem -> problem.affects(port, aspect));
  }

  /** Returns whether ports that a filter keeps may exist beyond {@link #ports()}. */
  public boolean lacksPorts(DeviceFilter among) {
    return problems().stream().anyMatch(problem -> hidesPorts(problem, among));
  }

  private boolean hidesPorts(Problem problem, DeviceFilter among) {
    String name = problem.device().orElse(null);
    if (name == null) {
      return problem.aspect() == Problem.Aspect.DEVICE; // The devices could not be listed.
    } else if (!problem.affects(name, Problem.Aspect.PORTS)) {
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
  public Optional<RdmaDevice> device(String name) {
    return index().devices.get(name).stream().findFirst();
  }

  /** Returns the ports of all devices. */
  public ImmutableList<RdmaPort> ports() {
    return devices.stream().flatMap(device -> device.ports().stream()).collect(toImmutableList());
  }

  /** Returns the port with this ID. */
  public Optional<RdmaPort> port(PortId id) {
    return Optional.ofNullable(index().portsById.get(id));
  }

  /** Returns a device's problems, and those of no device. */
  private Stream<Problem> near(String device) {
    ListMultimap<Optional<String>, Problem> all = index().problems;
    return Stream.concat(all.get(Optional.of(device)).stream(), all.get(Optional.empty()).stream());
  }

  private Index index() {
    Index known = index;
    if (known == null) {
      known = new Index(this);
      index = known;
    }
    return known;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Inventory that
        && devices.equals(that.devices)
        && problems.equals(that.problems);
  }

  @Override
  public int hashCode() {
    return Objects.hash(devices, problems);
  }

  @Override
  public String toString() {
    return "Inventory{devices=" + devices + ", problems=" + problems + "}";
  }

  /** Rules look up every port of hosts that have thousands. */
  private static final class Index {
    final ListMultimap<String, RdmaDevice> devices;
    final ListMultimap<Optional<String>, Problem> problems;
    final Map<PortId, RdmaPort> portsById = new HashMap<>();

    Index(Inventory all) {
      devices = Multimaps.index(all.devices, RdmaDevice::name);
      problems = Multimaps.index(all.problems, Problem::device);
      all.ports().forEach(port -> portsById.putIfAbsent(port.id(), port));
    }
  }
}
