package io.rdmamap.micrometer;

import static io.rdmamap.micrometer.Metric.gauge;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.port.Ports;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the devices from sysfs: their counters each time, and their descriptions now and then. */
final class DeviceSource implements Source {
  /** A description seldom changes, and costs driver calls and perhaps a whole GID table. */
  static final long DESCRIPTION_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final Metric DEVICES =
      gauge("rdma.devices", "devices", "RDMA devices that are present.");
  private static final Metric RESPONDING =
      gauge(
          "rdma.device.responding",
          null,
          "1 if the reads of the device returned within the time limit, else 0.",
          "device");

  private record Description(long nanos, Object links, Readout readout, RdmaDevice device) {}

  private final RdmaHost host;
  private final Settings settings;
  private final PortMetrics metrics;
  private final RailMetrics rails;
  private final Map<RdmaDevice, Description> descriptions = new HashMap<>();
  private @Nullable Sampler sampler;

  /** Creates a source that never hangs, given a host with a deadline. */
  DeviceSource(RdmaHost host, Settings settings) {
    this.host = host;
    this.settings = settings;
    this.rails = new RailMetrics(host, settings.expected());
    this.metrics = new PortMetrics(settings.nodeExporterNames());
  }

  @Override
  public void read(Readout readout) {
    if (sampler == null) {
      sampler = host.sampler(settings.selection().withPortState(), settings.maxOpenFiles());
    }
    CounterSnapshot snapshot = sampler.sample();
    readout.report(snapshot.problems());
    readout.put(DEVICES, List.of(), snapshot.devices().size());
    List<DeviceCounters> responding = new ArrayList<>();
    for (DeviceCounters device : snapshot.devices()) {
      boolean late =
          device
              .hwCounters()
              .whyEmpty()
              .flatMap(Reading::reason)
              .equals(Optional.of(Reading.Reason.TIMED_OUT));
      putResponding(device.name(), !late, readout);
      if (!late) {
        responding.add(device);
      }
    }
    metrics.addCounters(responding, readout);
    describe(Maps.uniqueIndex(responding, DeviceCounters::identity), readout);
    if (settings.health() != null) {
      return; // The rails are those of the verdict.
    }
    Set<String> silent = new HashSet<>(Lists.transform(snapshot.devices(), DeviceCounters::name));
    descriptions.keySet().forEach(identity -> silent.remove(identity.name()));
    rails.add(snapshot.devices(), silent, readout);
  }

  private static void putResponding(String device, boolean responding, Readout readout) {
    readout.put(RESPONDING, List.of(device), responding ? 1 : 0);
    if (!responding) {
      readout.markFailed();
    }
  }

  /** A device is described again at once if a link changes, so that the rails' count follows. */
  private static Object links(DeviceCounters device) {
    return device.ports().stream().map(port -> List.of(port.state(), port.rate())).toList();
  }

  private void describe(Map<RdmaDevice, DeviceCounters> devices, Readout readout) {
    long now = host.ticker().read();
    Map<RdmaDevice, Object> links = Maps.transformValues(devices, DeviceSource::links);
    descriptions
        .entrySet()
        .removeIf(known -> !known.getValue().links().equals(links.get(known.getKey())));
    descriptions.values().removeIf(known -> now - known.nanos() >= DESCRIPTION_NANOS);
    List<RdmaDevice> due =
        devices.keySet().stream().filter(d -> !descriptions.containsKey(d)).toList();
    if (!due.isEmpty()) {
      String[] names = due.stream().map(RdmaDevice::name).toArray(String[]::new);
      Inventory inventory = Ports.briefInventory(host.narrow(DeviceFilter.only(names)));
      readout.report(inventory.problems());
      Map<String, RdmaDevice> byName = Maps.uniqueIndex(inventory.devices(), RdmaDevice::name);
      ListMultimap<Optional<String>, Problem> problems =
          Multimaps.index(inventory.problems(), Problem::device);
      ListMultimap<PortId, String> netdevs =
          Ports.wiring(host, Lists.transform(inventory.ports(), RdmaPort::id)).netdevs();
      for (RdmaDevice identity : due) {
        // A device that went or hung between the two reads is described next time.
        RdmaDevice device = byName.get(identity.name());
        List<Problem> own = problems.get(Optional.of(identity.name()));
        if (device != null && own.stream().anyMatch(p -> p.aspect() == Problem.Aspect.DEVICE)) {
          putResponding(device.name(), false, readout);
        } else if (device != null) {
          Readout described = describe(device, netdevs);
          described.report(own);
          described.report(problems.get(Optional.<String>empty()));
          descriptions.put(
              identity,
              new Description(now, requireNonNull(links.get(identity)), described, device));
          if (settings.health() == null) {
            rails.update(device, own);
          }
        }
      }
    }
    descriptions.values().forEach(description -> readout.add(description.readout()));
  }

  private Readout describe(RdmaDevice device, ListMultimap<PortId, String> netdevs) {
    Readout readout = new Readout();
    metrics.addDescription(device, readout);
    device.ports().forEach(port -> metrics.addDescription(port, netdevs.get(port.id()), readout));
    return readout;
  }

  /** Returns the devices that answered the last read, so that no other source need list them. */
  Inventory answering() {
    return Inventory.of(
        Collections2.transform(descriptions.values(), Description::device), List.of());
  }

  @Override
  public void close() {
    if (sampler != null) {
      sampler.close();
    }
  }
}
