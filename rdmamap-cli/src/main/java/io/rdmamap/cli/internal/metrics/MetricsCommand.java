package io.rdmamap.cli.internal.metrics;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.DirectOption;
import io.rdmamap.cli.internal.host.ExpectationOptions;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.micrometer.RdmaMetrics;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap metrics}. */
@Command(
    name = "metrics",
    description = "Prints one scrape in Prometheus's text format.",
    footer = {
      "%nExamples:",
      "  rdmamap metrics",
      "  rdmamap metrics --device mlx5_0 --node-exporter-names",
      "  rdmamap metrics --output /var/lib/prometheus/node-exporter/rdma.prom",
    })
public final class MetricsCommand extends HostCommand {
  @Mixin private DirectOption direct = new DirectOption();

  @Mixin private ExpectationOptions expected = new ExpectationOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Replace this file atomically, for node_exporter's textfile collector.")
  private @Nullable Path file;

  @Mixin private MeterOptions meters = new MeterOptions();

  @Override
  protected int run(Target target, Output output) {
    checkArgument(
        file == null || file.toString().equals("-") || !json(),
        "--output writes Prometheus's text; leave out --json");
    // A host that cannot be listed is a failure, which must not replace a good file.
    target.host().deviceNames();
    try (RdmaMetrics metrics = binder(direct.apply(target.host(), output::note))) {
      // A registry for each name, made when its turn comes, so that few meters exist at a time.
      List<PrometheusMeterRegistry> names =
          Lists.transform(metrics.sampleByName(), MetricsCommand::registry);
      if (json()) {
        output.json(MetricsJson.of(names, metrics.problems()));
        return 0;
      }
      output.write(file, Lists.transform(names, PrometheusMeterRegistry::scrape));
      output.problems(metrics.problems());
      return 0;
    }
  }

  private RdmaMetrics binder(RdmaHost host) {
    return meters
        .builder(host)
        .waitForModules(true)
        .expect(expected.expectation())
        .maxOpenFiles(0)
        .build();
  }

  private static PrometheusMeterRegistry registry(MeterBinder binder) {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    binder.bindTo(registry);
    return registry;
  }
}
