package io.rdmamap.micrometer;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import java.time.Duration;

/** What {@link RdmaMetrics.Builder} was told about reading. */
record Settings(
    RdmaHost host,
    CounterSelection selection,
    Duration maxAge,
    Duration timeLimit,
    int maxOpenFiles,
    boolean lanes,
    boolean connections,
    boolean nodeExporterNames) {}
