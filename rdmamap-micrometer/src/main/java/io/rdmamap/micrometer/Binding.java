package io.rdmamap.micrometer;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.noop.NoopMeter;
import io.rdmamap.device.Problem;
import io.rdmamap.micrometer.Readout.Series;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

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

  /** The registries beneath a composite one, at the last update. */
  private Set<MeterRegistry> members = Set.of();

  Binding(MeterRegistry registry, Tags tags, SharedSample sample, Duration longestScrape) {
    this.registry = registry;
    this.tags = tags;
    this.sample = sample;
    this.scrapes = new ScrapeWatch(longestScrape);
  }

  /** Adds and removes meters, and returns those that the registry refused. */
  ImmutableList<Problem> update(Readout latest) {
    Set<Series> present = latest.series();
    removeAllBut(present);
    heldBack.values().removeIf(scrapes::isOver);
    ImmutableList.Builder<Problem> refused = ImmutableList.builder();
    Set<MeterRegistry> earlierMembers = members;
    members = membersOf(registry).collect(toImmutableSet());
    Set<MeterRegistry> joined = Sets.difference(members, earlierMembers).immutableCopy();
    if (meters.size() < present.size() || !joined.isEmpty()) {
      for (Series series : present) {
        try {
          Meter meter = meters.get(series);
          if (meter != null) {
            separate(meter, series, latest, joined);
          } else if (!heldBack.containsKey(series)) {
            meter = register(series, latest);
            meters.put(series, meter);
            separate(meter, series, latest, members);
          }
        } catch (RuntimeException e) {
          refused.add(Problem.of("meter:" + series.metric() + series.tagValues(), e.toString()));
        }
      }
    }
    return refused.build();
  }

  private Meter register(Series series, Readout latest) {
    Function<DoubleSupplier, Meter> registration =
        value -> series.metric().register(registry, tags, series.tagValues(), value);
    return series.metric().isCounter()
        ? new CounterValue(series, latest, this::read).register(registration)
        : registration.apply(() -> read().value(series));
  }

  /** A composite gives all its members one function, but they may need different values. */
  private void separate(Meter shared, Series series, Readout latest, Set<MeterRegistry> some) {
    if (!series.metric().isCounter() || shared instanceof NoopMeter) {
      return;
    }
    Meter.Id id = shared.getId();
    for (MeterRegistry member : some) {
      member.removeByPreFilterId(id);
      new CounterValue(series, latest, this::read)
          .register(
              value ->
                  FunctionCounter.builder(id.getName(), value, unused -> value.getAsDouble())
                      .baseUnit(id.getBaseUnit())
                      .description(id.getDescription())
                      .tags(id.getTagsAsIterable())
                      .register(member));
    }
  }

  private static Stream<MeterRegistry> membersOf(MeterRegistry registry) {
    return registry instanceof CompositeMeterRegistry composite
        ? composite.getRegistries().stream()
            .flatMap(
                each -> each instanceof CompositeMeterRegistry ? membersOf(each) : Stream.of(each))
        : Stream.empty();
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

  private Readout read() {
    scrapes.noteRead();
    return sample.recent();
  }
}
