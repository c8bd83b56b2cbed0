package io.rdmamap.micrometer;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.failure.Failures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values and problems of one read. One thread fills it, and nobody changes it afterwards. */
final class Readout {
  /** Identifies one meter: a metric, and a value for each of its tag keys. */
  record Series(Metric metric, List<String> tagValues) {
    // A record's own methods go through method handles, which the quick compiler does not inline.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Series that
          && metric.equals(that.metric)
          && tagValues.equals(that.tagValues);
    }

    @Override
    public int hashCode() {
      return 31 * metric.hashCode() + tagValues.hashCode();
    }
  }

  private final List<Series> rows = new ArrayList<>();
  private final List<Double> values = new ArrayList<>();

  /** Only a registry's meters look a series up, so a plain scrape hashes nothing. */
  private final Supplier<Map<Series, Integer>> index = Suppliers.memoize(this::lastRows);

  private final Set<Problem> problems = new LinkedHashSet<>();
  private final Map<String, Object> owners = new HashMap<>();
  private boolean failed;

  static Readout failure(String source, Throwable cause) {
    Readout readout = new Readout();
    readout.problems.add(Problem.of(Failures.kindOf(cause), source, Failures.describe(cause)));
    readout.markFailed();
    return readout;
  }

  void put(Metric metric, List<String> tagValues, double value) {
    rows.add(new Series(metric, tagValues));
    values.add(value);
  }

  /** Adds a reading, unless it has no number. */
  void put(Metric metric, List<String> tagValues, Reading reading) {
    if (reading.isAvailable()) {
      put(metric, tagValues, reading.doubleValue());
    }
  }

  /** Says which hardware has a device's or a netdev's name now, since names can pass on. */
  void own(String name, Object owner) {
    owners.put(name, owner);
  }

  /** Every counter's first tag is its device or netdev. */
  @Nullable Object ownerOf(Series series) {
    return owners.get(series.tagValues().get(0));
  }

  void report(Collection<Problem> more) {
    problems.addAll(more);
  }

  /** Says that more was lost than single values. */
  void markFailed() {
    failed = true;
  }

  void add(Readout other) {
    rows.addAll(other.rows);
    values.addAll(other.values);
    owners.putAll(other.owners);
    problems.addAll(other.problems);
    failed |= other.failed;
  }

  /** Returns the value, or NaN if it was not read. */
  double value(Series series) {
    Integer row = index.get().get(series);
    return row == null ? Double.NaN : value(row);
  }

  double value(int row) {
    return values.get(row);
  }

  Set<Series> series() {
    return index.get().keySet();
  }

  /** Returns the series in the order in which they were put. Of one put twice, the last counts. */
  List<Series> rows() {
    return rows;
  }

  private Map<Series, Integer> lastRows() {
    Map<Series, Integer> last = Maps.newHashMapWithExpectedSize(rows.size());
    for (int row = 0; row < rows.size(); row++) {
      last.put(rows.get(row), row);
    }
    return last;
  }

  Set<Problem> problems() {
    return problems;
  }

  boolean hasFailed() {
    return failed;
  }
}
