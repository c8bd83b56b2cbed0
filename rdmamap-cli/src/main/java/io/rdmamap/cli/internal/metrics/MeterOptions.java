package io.rdmamap.cli.internal.metrics;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.micrometer.RdmaMetrics;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that choose and name the metrics. */
final class MeterOptions {
  @Option(
      names = "--node-exporter-names",
      description = "Use the node_infiniband_* names and labels, where node_exporter has them.")
  private boolean nodeExporterNames;

  @Option(
      names = {"-c", "--counter"},
      paramLabel = "NAME",
      description = "Export only traffic and this counter; may be repeated. Takes '*cnp*' too.")
  private List<String> counters = new ArrayList<>();

  @Option(names = "--no-lanes", description = "Leave out the priority lanes.")
  private boolean noLanes;

  @Option(names = "--no-connections", description = "Leave out the connection counts.")
  private boolean noConnections;

  @Option(names = "--no-cables", description = "Leave out bit errors, modules and adapter health.")
  private boolean noCables;

  RdmaMetrics.Builder builder(RdmaHost host) {
    return RdmaMetrics.builder(host)
        .counters(
            counters.isEmpty()
                ? CounterSelection.all()
                : CounterSelection.traffic()
                    .or(CounterSelection.named(counters.toArray(new String[0]))))
        .nodeExporterNames(nodeExporterNames)
        .cables(!noCables)
        .lanes(!noLanes)
        .connections(!noConnections);
  }
}
