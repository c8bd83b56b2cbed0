package io.rdmamap.micrometer;

import io.rdmamap.counter.CounterSnapshot;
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
    metrics.addCounters(snapshot.devices(), readout);
  }
}
