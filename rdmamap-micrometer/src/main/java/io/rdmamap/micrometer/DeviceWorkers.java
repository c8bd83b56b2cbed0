package io.rdmamap.micrometer;

import static io.rdmamap.micrometer.Metric.gauge;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Spreads the devices over workers, so that an adapter whose firmware hangs does not take the
 * others with it. Not thread-safe.
 */
final class DeviceWorkers {
  static final String SOURCE = "sysfs";

  /** Bounds the threads on a host with hundreds of virtual functions. */
  private static final int MAX_WORKERS = 16;

  private static final Metric DEVICES =
      gauge("rdma.devices", "devices", "RDMA devices that are present.");
  private static final Metric RESPONDING =
      gauge(
          "rdma.device.responding",
          null,
          "1 if the reads of the device returned within the time limit, else 0.",
          "device");

  private static final class Group {
    final Set<String> devices = new LinkedHashSet<>();
    final DeviceSource source;
    final Worker worker;
    boolean holdsFiles;

    Group(DeviceSource source) {
      this.source = source;
      this.worker = new Worker(source);
    }
  }

  private final Settings settings;
  private final PortMetrics metrics;
  private final List<Group> groups = new ArrayList<>();
  private ImmutableList<String> names = ImmutableList.of();

  DeviceWorkers(Settings settings) {
    this.settings = settings;
    this.metrics = new PortMetrics(settings.nodeExporterNames());
  }

  /** Starts the reads, and returns the way to wait for them. */
  Supplier<Readout> start(Executor executor, long startNanos) {
    try {
      assign(settings.host().deviceNames());
    } catch (RuntimeException e) {
      return () -> Readout.failure(SOURCE, e);
    }
    Map<Group, Worker.Read> reads = new LinkedHashMap<>();
    for (Group group : groups) {
      // A group that has lost its last device is read until it has closed its files.
      if (!group.devices.isEmpty() || group.holdsFiles) {
        String name = SOURCE + ":" + String.join(",", group.devices);
        reads.put(group, group.worker.start(name, executor));
      }
    }
    return () -> await(reads, startNanos);
  }

  private Readout await(Map<Group, Worker.Read> reads, long startNanos) {
    Readout all = new Readout();
    all.put(DEVICES, List.of(), names.size());
    reads.forEach(
        (group, read) -> {
          Readout part = read.await(startNanos, settings.timeLimit());
          group.holdsFiles = !group.devices.isEmpty() || part.hasFailed();
          if (!group.devices.isEmpty()) {
            all.add(part);
          }
          group.devices.forEach(
              device -> all.put(RESPONDING, List.of(device), part.hasFailed() ? 0 : 1));
        });
    return all;
  }

  /** A device stays with its worker, so that one that hangs never holds up a second. */
  private void assign(ImmutableList<String> present) {
    if (present.equals(names)) {
      return;
    }
    Set<String> kept = Set.copyOf(present);
    Set<String> known = Set.copyOf(names);
    groups.forEach(group -> group.devices.retainAll(kept));
    present.stream().filter(name -> !known.contains(name)).forEach(this::place);
    names = present;
    long used = groups.stream().filter(group -> !group.devices.isEmpty()).count();
    int filesEach = (int) (settings.maxOpenFiles() / Math.max(1, used));
    groups.forEach(group -> group.source.assign(ImmutableSet.copyOf(group.devices), filesEach));
  }

  private void place(String device) {
    if (groups.size() < MAX_WORKERS && groups.stream().allMatch(group -> load(group) > 0)) {
      groups.add(new Group(new DeviceSource(settings, metrics)));
    }
    Collections.min(groups, Comparator.comparingInt(DeviceWorkers::load)).devices.add(device);
  }

  /** Between samples, a worker is busy only if it hangs; give it nothing new. */
  private static int load(Group group) {
    return group.worker.isBusy() ? Integer.MAX_VALUE : group.devices.size();
  }

  void close() {
    groups.forEach(group -> group.worker.close());
  }
}
