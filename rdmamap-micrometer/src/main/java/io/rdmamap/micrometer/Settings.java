package io.rdmamap.micrometer;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.placement.Expectation;
import io.rdmamap.watch.HealthMonitor;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What {@link RdmaMetrics.Builder} was told about reading. */
record Settings(
    RdmaHost host,
    CounterSelection selection,
    Expectation expected,
    Duration maxAge,
    Duration timeLimit,
    int maxOpenFiles,
    boolean lanes,
    boolean connections,
    boolean cables,
    boolean waitForModules,
    boolean nodeExporterNames,
    @Nullable Supplier<CounterSnapshot> snapshots,
    @Nullable HealthMonitor health) {}
