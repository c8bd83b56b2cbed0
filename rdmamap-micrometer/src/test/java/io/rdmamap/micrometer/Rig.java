package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertWithMessage;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rdmamap.testkit.FakeHost;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A binder in a Prometheus registry that throws when it refuses a meter. */
final class Rig implements AutoCloseable {
  /** So that a busy build machine is never taken for a hung source. */
  static final Duration PATIENCE = Duration.ofMinutes(1);

  final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();
  final RdmaMetrics metrics;

  Rig(FakeHost fake) {
    this(builder(fake));
  }

  Rig(RdmaMetrics.Builder builder) {
    metrics = builder.build();
    metrics.bindTo(registry);
  }

  static RdmaMetrics.Builder builder(FakeHost fake) {
    return RdmaMetrics.builder(fake.host()).timeLimit(PATIENCE);
  }

  /** Returns the samples of the text format, with the quotes taken out of their labels. */
  Map<String, Double> scrape() {
    Map<String, Double> samples = new TreeMap<>();
    for (String line : registry.scrape().lines().filter(l -> !l.startsWith("#")).toList()) {
      int space = line.lastIndexOf(' ');
      Double earlier =
          samples.put(
              line.substring(0, space).replace("\"", ""),
              Double.valueOf(line.substring(space + 1)));
      assertWithMessage("an earlier sample of %s", line).that(earlier).isNull();
    }
    return samples;
  }

  Map<String, Double> refreshAndScrape() {
    metrics.refresh();
    return scrape();
  }

  static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertWithMessage("waiting for %s", what)
          .that(System.nanoTime() - start)
          .isLessThan(PATIENCE.toNanos());
      TimeUnit.MILLISECONDS.sleep(10);
    }
  }

  @Override
  public void close() {
    metrics.close();
  }
}
