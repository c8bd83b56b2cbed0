package io.rdmamap.micrometer;

import com.google.common.collect.ImmutableList;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.rdmamap.internal.text.Printable;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** All that the meters of one name share. There is one instance a name, compared by identity. */
final class Metric {
  static final String BYTES = "bytes";
  static final String PACKETS = "packets";
  static final String SECONDS = "seconds";

  private final boolean isCounter;
  private final String name;
  private final @Nullable String unit;
  private final String description;
  private final ImmutableList<String> tagKeys;

  Metric(
      boolean isCounter,
      String name,
      @Nullable String unit,
      String description,
      String... tagKeys) {
    this.isCounter = isCounter;
    this.name = name;
    this.unit = unit;
    this.description = description;
    this.tagKeys = ImmutableList.copyOf(tagKeys);
  }

  static Metric counter(String name, @Nullable String unit, String description, String... tagKeys) {
    return new Metric(true, name, unit, description, tagKeys);
  }

  static Metric gauge(String name, @Nullable String unit, String description, String... tagKeys) {
    return new Metric(false, name, unit, description, tagKeys);
  }

  boolean isCounter() {
    return isCounter;
  }

  @Nullable String unit() {
    return unit;
  }

  String description() {
    return description;
  }

  Tags tags(Tags common, List<String> tagValues) {
    Tags tags = common;
    for (int i = 0; i < tagKeys.size(); i++) {
      // Text formats have no escape for most controls, and PCP takes several for a line's end.
      tags = tags.and(tagKeys.get(i), Printable.escapeButNewlines(tagValues.get(i)));
    }
    return tags;
  }

  Meter register(
      MeterRegistry registry, Tags common, List<String> tagValues, DoubleSupplier value) {
    Tags tags = tags(common, tagValues);
    // A meter holds its object weakly but its function strongly, so the function keeps it alive.
    return isCounter
        ? FunctionCounter.builder(name, value, unused -> value.getAsDouble())
            .baseUnit(unit)
            .description(description)
            .tags(tags)
            .register(registry)
        : Gauge.builder(name, value, unused -> value.getAsDouble())
            .baseUnit(unit)
            .description(description)
            .tags(tags)
            .register(registry);
  }

  @Override
  public String toString() {
    return name;
  }
}
