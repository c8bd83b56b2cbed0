package io.rdmamap.counter;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The counters of one group of one port or device, ordered by name. */
public final class CounterSet {
  private static final Reading NO_SUCH_COUNTER =
      Reading.unavailable(Reading.Reason.NOT_EXPOSED, "not exposed here");

  /** What does not change from one sample to the next, and so is shared between them. */
  private record Layout(
      CounterGroup group, List<CounterInfo> infos, List<String> names, List<String> sources) {}

  // A sampler makes a set on every read, so a value costs one long until someone asks for it.
  private final Layout layout;
  private final long[] values;
  private final @Nullable Reading @Nullable [] failures;
  private final @Nullable Reading whyEmpty;

  private CounterSet(
      Layout layout,
      long[] values,
      @Nullable Reading @Nullable [] failures,
      @Nullable Reading whyEmpty) {
    this.layout = layout;
    this.values = values;
    this.failures = failures;
    this.whyEmpty = whyEmpty;
  }

  /** Returns a set of readings by name, which the catalogue describes by their names alone. */
  public static CounterSet of(CounterGroup group, Map<String, Reading> readings, String source) {
    List<Counter> counters = new ArrayList<>();
    for (CounterInfo info : CounterCatalog.describe(group, readings.keySet(), null)) {
      counters.add(Counter.of(info, requireNonNull(readings.get(info.name())), source));
    }
    return of(group, counters);
  }

  /**
   * Returns a set of these counters.
   *
   * @throws IllegalArgumentException if two share a name, or one is of another group
   */
  public static CounterSet of(CounterGroup group, Collection<Counter> counters) {
    Counter[] sorted = counters.toArray(new Counter[0]);
    Arrays.sort(sorted, Comparator.comparing(Counter::name));
    int size = sorted.length;
    Layout layout =
        new Layout(group, new ArrayList<>(size), new ArrayList<>(size), new ArrayList<>(size));
    long[] values = new long[size];
    @Nullable Reading[] failures = null;
    for (int i = 0; i < size; i++) {
      Counter counter = sorted[i];
      checkArgument(counter.info().group() == group, "%s is not in %s", counter.info(), group);
      checkArgument(
          i == 0 || !sorted[i - 1].name().equals(counter.name()),
          "%s is given twice",
          counter.info());
      layout.infos.add(counter.info());
      layout.names.add(counter.name());
      layout.sources.add(counter.source());
      if (counter.reading().isAvailable()) {
        values[i] = counter.reading().value().orElseThrow().longValue();
      } else {
        failures = failures == null ? new Reading[size] : failures;
        failures[i] = counter.reading();
      }
    }
    return new CounterSet(layout, values, failures, null);
  }

  /** Returns the set for a group that could not be read at all. */
  public static CounterSet unavailable(CounterGroup group, Reading.Reason reason, String detail) {
    return new CounterSet(
        new Layout(group, List.of(), List.of(), List.of()),
        new long[0],
        null,
        Reading.unavailable(reason, detail));
  }

  /**
   * Returns the same counters with new values, at eight bytes each: for a reader that samples
   * often.
   *
   * @param unsigned a value for each counter, in the order of their names; it is copied
   * @param unavailable readings with no number, by name, for the counters that have no value
   */
  public CounterSet withValues(long[] unsigned, Map<String, Reading> unavailable) {
    checkArgument(unsigned.length == values.length, "expected %s values", values.length);
    if (unavailable.isEmpty()) {
      return new CounterSet(layout, unsigned.clone(), null, whyEmpty);
    }
    @Nullable Reading[] reasons = new Reading[values.length];
    unavailable.forEach(
        (name, reading) -> {
          checkArgument(!reading.isAvailable(), "%s has a value", name);
          checkArgument(indexOf(name) >= 0, "no counter is named %s", name);
          reasons[indexOf(name)] = reading;
        });
    return new CounterSet(layout, unsigned.clone(), reasons, whyEmpty);
  }

  /** Returns the folder that these counters belong to. */
  public CounterGroup group() {
    return layout.group;
  }

  /** Returns the counters, unavailable ones included. Each call builds the list. */
  public ImmutableList<Counter> counters() {
    ImmutableList.Builder<Counter> counters = ImmutableList.builderWithExpectedSize(values.length);
    for (int i = 0; i < values.length; i++) {
      counters.add(at(i));
    }
    return counters.build();
  }

  /** Returns the counter with this file name, if the group has one. */
  public Optional<Counter> counter(String name) {
    int index = indexOf(name);
    return index < 0 ? Optional.empty() : Optional.of(at(index));
  }

  /** Returns a counter's raw reading, or a reason if the group has no such counter. */
  public Reading reading(String name) {
    int index = indexOf(name);
    return index >= 0 ? readingAt(index) : whyEmpty().orElse(NO_SUCH_COUNTER);
  }

  /** Returns whether there are no counters. */
  public boolean isEmpty() {
    return values.length == 0;
  }

  /** Returns the reason, if the whole group is missing or could not be listed. */
  public Optional<Reading> whyEmpty() {
    return Optional.ofNullable(whyEmpty);
  }

  private int indexOf(String name) {
    return Collections.binarySearch(layout.names, name);
  }

  private Counter at(int index) {
    return new Counter(layout.infos.get(index), readingAt(index), layout.sources.get(index));
  }

  private Reading readingAt(int index) {
    Reading failure = failures == null ? null : failures[index];
    return failure != null
        ? failure
        : Reading.of(values[index])
            .withSaturation(layout.infos.get(index).isSaturatedAt(values[index]));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CounterSet that
        && group() == that.group()
        && Objects.equals(whyEmpty, that.whyEmpty)
        && counters().equals(that.counters());
  }

  @Override
  public int hashCode() {
    return Objects.hash(group(), whyEmpty, counters());
  }

  @Override
  public String toString() {
    return group().folder() + (whyEmpty != null ? ": " + whyEmpty : counters());
  }
}
