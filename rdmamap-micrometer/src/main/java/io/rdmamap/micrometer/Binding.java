package io.rdmamap.micrometer;

import com.google.common.collect.ImmutableList;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.rdmamap.device.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps one registry's meters in step with the series of a sample. Not thread-safe. */
final class Binding {
  private final MeterRegistry registry;
  private final Tags tags;
  private final SharedSample sample;
  private final ScrapeWatch scrapes;
  private final Map<Series, Meter> meters = new HashMap<>();

  /**
   * When each series was removed, if a scrape may have read it already. Were it back before that
   * scrape ends, Prometheus's client could meet it twice, and would then fail the whole scrape.
   */
  private final Map<Series, Long> heldBack = new HashMap<>();

  Binding(MeterRegistry registry, Tags tags, SharedSample sample, Duration longestScrape) {
    this.registry = registry;
    this.tags = tags;
    this.sample = sample;
    this.scrapes = new ScrapeWatch(longestScrape);
  }

  /** Adds and removes meters, and returns those that the registry refused. */
  ImmutableList<Problem> update(Set<Series> present) {
    removeAllBut(present);
    heldBack.values().removeIf(scrapes::isOver);
    ImmutableList.Builder<Problem> refused = ImmutableList.builder();
    if (meters.size() < present.size()) {
      for (Series series : present) {
        try {
          if (!meters.containsKey(series) && !heldBack.containsKey(series)) {
            meters.put(
                series,
                series.metric().register(registry, tags, series.tagValues(), () -> read(series)));
          }
        } catch (RuntimeException e) {
          refused.add(Problem.of("meter:" + series.metric() + series.tagValues(), e.toString()));
        }
      }
    }
    return refused.build();
  }

  void removeAllBut(Set<Series> present) {
    List<Series> gone = new ArrayList<>();
    meters.forEach(
        (series, meter) -> {
          if (!present.contains(series)) {
            registry.remove(meter);
            gone.add(series);
          }
        });
    gone.forEach(meters::remove);
    if (!gone.isEmpty() && scrapes.isAnotherThreadScraping()) {
      long now = System.nanoTime();
      gone.forEach(series -> heldBack.put(series, now));
    }
  }

  private double read(Series series) {
    scrapes.noteRead();
    return sample.recent().value(series);
  }
}
