package io.rdmamap.micrometer;

import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.PciAddress;
import java.util.Set;
import java.util.function.Supplier;

/** Counters that the caller reads, such as those of other nodes of a fabric. */
final class SnapshotSource implements Source {
  private final Supplier<CounterSnapshot> snapshots;
  private final PortMetrics metrics;

  SnapshotSource(Supplier<CounterSnapshot> snapshots, Settings settings) {
    this.snapshots = snapshots;
    this.metrics = new PortMetrics(settings.nodeExporterNames());
  }

  @Override
  public void read(Readout readout) {
    CounterSnapshot snapshot = snapshots.get();
    readout.report(snapshot.problems());
    Set<PciAddress> functions = PortMetrics.functionsOf(snapshot);
    snapshot.devices().forEach(device -> metrics.addCounters(device, functions, readout));
  }
}
