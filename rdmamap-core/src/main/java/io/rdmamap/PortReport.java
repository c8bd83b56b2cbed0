package io.rdmamap;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A port together with its counters. The maps hold raw values, by the names of their files. A map
 * is empty if the driver has no such counters, or if none could be read: {@link #problems} tells.
 *
 * @param device the device that the port belongs to
 * @param port its state, rate, addresses and the rest
 * @param readings all its counters, with their meanings and its {@link PortCounters#traffic()}
 * @param deviceCounters the hardware counters that some drivers keep for the device as a whole
 * @param problems what could not be read of this port or its device
 */
public record PortReport(
    RdmaDevice device,
    RdmaPort port,
    PortCounters readings,
    CounterSet deviceCounters,
    ImmutableList<Problem> problems) {

  /** Pairs each port of an inventory with its counters in a snapshot of the same host. */
  static ImmutableList<PortReport> of(Inventory inventory, CounterSnapshot snapshot) {
    ImmutableList.Builder<PortReport> reports = ImmutableList.builder();
    for (RdmaDevice device : inventory.devices()) {
      // Between the two reads, another device may have taken the name.
      Optional<DeviceCounters> same =
          snapshot.device(device.name()).filter(found -> mayBeOne(device, found.identity()));
      for (RdmaPort port : device.ports()) {
        Optional<PortCounters> readings = same.flatMap(unused -> snapshot.port(port.id()));
        Stream<Problem> problems =
            Stream.concat(inventory.problems().stream(), snapshot.problems().stream())
                .filter(problem -> problem.affects(port.id(), problem.aspect()));
        reports.add(
            new PortReport(
                device,
                port,
                readings.orElseGet(() -> new PortCounters(port.id(), List.of())),
                same.map(DeviceCounters::hwCounters)
                    .orElseGet(() -> CounterSet.of(CounterGroup.HARDWARE, List.of())),
                Stream.concat(problems, readings.isEmpty() ? gone(port.id()) : Stream.empty())
                    .distinct()
                    .collect(toImmutableList())));
      }
    }
    return reports.build();
  }

  private static boolean mayBeOne(RdmaDevice first, RdmaDevice second) {
    return first.nodeGuid().isEmpty()
        || second.nodeGuid().isEmpty()
        || first.nodeGuid().equals(second.nodeGuid());
  }

  private static Stream<Problem> gone(PortId port) {
    String path = "/sys/class/infiniband/" + port.device() + "/ports/" + port.number();
    return Stream.of(Problem.of(path, "the port had gone when its counters were read"));
  }

  /** Returns the device's name and the port's number, which print as {@code mlx5_0/1}. */
  public PortId id() {
    return port.id();
  }

  /** Returns the state, which is {@code ACTIVE} if the port can carry traffic. */
  public PortState state() {
    return port.state();
  }

  /** Returns the names of the port's network interfaces, such as {@code eth0}. */
  public ImmutableList<String> netdevs() {
    return port.netdevs();
  }

  /** Returns the standard counters of traffic and link errors, such as {@code link_downed}. */
  public ImmutableMap<String, Reading> counters() {
    return byName(readings.group(CounterGroup.PORT_EXTENDED), readings.group(CounterGroup.PORT));
  }

  /**
   * Returns the driver's own counters for this port, such as {@code out_of_buffer}. Those of the
   * whole device are in {@link #deviceCounters()}.
   */
  public ImmutableMap<String, Reading> hwCounters() {
    return byName(readings.group(CounterGroup.HARDWARE));
  }

  /** Returns the connection manager's counts of messages, such as {@code cm_tx_retries/req}. */
  public ImmutableMap<String, Reading> cmStatistics() {
    ImmutableMap.Builder<String, Reading> all = ImmutableMap.builder();
    for (CounterSet set :
        Iterables.filter(readings.groups(), s -> s.group().isConnectionManager())) {
      byName(set).forEach((name, value) -> all.put(set.group().folder() + "/" + name, value));
    }
    return all.build();
  }

  private static ImmutableMap<String, Reading> byName(CounterSet... sets) {
    Map<String, Reading> all = new LinkedHashMap<>();
    for (CounterSet set : sets) {
      set.counters().forEach(counter -> all.put(counter.name(), counter.reading()));
    }
    return ImmutableMap.copyOf(all);
  }
}
