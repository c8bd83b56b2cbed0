package io.rdmamap.cli.internal.metrics;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.DataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.device.Problem;
import java.math.BigDecimal;
import java.util.List;

/** A scrape as JSON, under the names that the text format gives. */
final class MetricsJson {
  private MetricsJson() {}

  /** The metrics become JSON one by one, as the result is written. */
  static Object of(List<PrometheusMeterRegistry> names, List<Problem> problems) {
    Iterable<Object> metrics =
        Iterables.concat(
            Lists.transform(
                names,
                name ->
                    Iterables.transform(
                        name.getPrometheusRegistry().scrape(), MetricsJson::metric)));
    return Json.object("metrics", metrics.iterator(), "problems", problems);
  }

  private static Object metric(MetricSnapshot metric) {
    boolean isCounter = metric instanceof CounterSnapshot;
    String suffix = isCounter ? "_total" : metric instanceof InfoSnapshot ? "_info" : "";
    return Json.object(
        "name",
        metric.getMetadata().getPrometheusName() + suffix,
        "type",
        isCounter ? "counter" : "gauge",
        "help",
        metric.getMetadata().getHelp(),
        "samples",
        Json.array(metric.getDataPoints(), MetricsJson::sample));
  }

  private static Object sample(DataPointSnapshot point) {
    var labels = Json.object();
    point.getLabels().forEach(label -> labels.put(label.getName(), label.getValue()));
    double value = value(point);
    return Json.object(
        "labels",
        labels,
        "value",
        value == Math.rint(value) ? new BigDecimal(value).toBigInteger() : Double.valueOf(value));
  }

  private static double value(DataPointSnapshot point) {
    if (point instanceof CounterDataPointSnapshot counter) {
      return counter.getValue();
    }
    // An info metric has labels alone.
    return point instanceof GaugeDataPointSnapshot gauge ? gauge.getValue() : 1;
  }
}
