package io.rdmamap.micrometer;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.DeviceIdentity;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads some devices from sysfs: their counters each time, and their descriptions now and then. */
final class DeviceSource implements Source {
  /** An inventory reads every GID slot, which costs more than all the counters do. */
  static final long DESCRIPTION_NANOS = TimeUnit.MINUTES.toNanos(1);

  private record Assignment(ImmutableSet<String> devices, int maxOpenFiles) {}

  private record Open(Assignment assignment, RdmaHost host, Sampler sampler) {}

  private record Description(List<DeviceIdentity> devices, long nanos, Readout readout) {}

  private final Settings settings;
  private final PortMetrics metrics;
  private volatile Assignment wanted = new Assignment(ImmutableSet.of(), 0);
  private @Nullable Open open;
  private @Nullable Description description;

  DeviceSource(Settings settings, PortMetrics metrics) {
    this.settings = settings;
    this.metrics = metrics;
  }

  /** Says what the next read is to cover. It may be called during a read. */
  void assign(ImmutableSet<String> devices, int maxOpenFiles) {
    wanted = new Assignment(devices, maxOpenFiles);
  }

  @Override
  public void read(Readout readout) {
    Assignment assignment = wanted;
    if (open != null && !open.assignment().equals(assignment)) {
      close();
    }
    if (assignment.devices().isEmpty()) {
      description = null;
      return;
    }
    if (open == null) {
      open = open(assignment);
    }
    RdmaHost host = open.host();
    CounterSnapshot snapshot = open.sampler().sample();
    snapshot.devices().forEach(device -> metrics.addCounters(device, readout));
    readout.report(snapshot.problems());
    readout.add(describe(host, snapshot));
  }

  private Open open(Assignment assignment) {
    DeviceFilter mine = DeviceFilter.only(assignment.devices().toArray(new String[0]));
    RdmaHost host = settings.host().narrow(mine);
    return new Open(
        assignment,
        host,
        host.sampler(settings.selection().withPortState(), assignment.maxOpenFiles()));
  }

  private Readout describe(RdmaHost host, CounterSnapshot snapshot) {
    List<DeviceIdentity> devices =
        snapshot.devices().stream().map(DeviceCounters::identity).toList();
    long now = host.ticker().read();
    if (description != null
        && description.devices().equals(devices)
        && now - description.nanos() < DESCRIPTION_NANOS) {
      return description.readout();
    }
    Inventory inventory = host.inventory();
    Readout readout = new Readout();
    readout.report(inventory.problems());
    for (RdmaDevice device : inventory.devices()) {
      metrics.addDescription(device, readout);
      for (RdmaPort port : device.ports()) {
        metrics.addDescription(port, host.physicalNetdevsOf(port.id()), readout);
      }
    }
    // A device that came or went between the two reads is described again next time.
    boolean settled = inventory.devices().size() == devices.size();
    description = settled ? new Description(devices, now, readout) : null;
    return readout;
  }

  @Override
  public void close() {
    if (open != null) {
      open.sampler().close();
      open = null;
    }
  }
}
