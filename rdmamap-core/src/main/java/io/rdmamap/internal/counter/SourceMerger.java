package io.rdmamap.internal.counter;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.fs.Dir;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fills in, from a {@link CounterSource}, the hardware counters of a port that sysfs lacks. */
record SourceMerger(
    CounterSource source, CounterSelection selection, RdmaDevice device, int port, Dir dir) {
  private static final CounterGroup GROUP = CounterGroup.HARDWARE;

  /** Merges; {@code answer} is what the source has said in this sample, if it was asked. */
  List<CounterSet> merge(List<CounterSet> fromSysfs, @Nullable CounterSet answer) {
    CounterSet supplied = answer != null ? answer : ask();
    Map<CounterGroup, CounterSet> sets = new EnumMap<>(CounterGroup.class);
    fromSysfs.forEach(set -> sets.put(set.group(), set));
    if (supplied.isEmpty()) {
      supplied.whyEmpty().ifPresent(why -> sets.putIfAbsent(GROUP, supplied));
      return List.copyOf(sets.values());
    }
    Map<String, Counter> merged = new HashMap<>();
    Set<CounterInfo> selected =
        Set.copyOf(selection.select(Lists.transform(supplied.counters(), Counter::info)));
    for (Counter counter : supplied.counters()) {
      if (selected.contains(counter.info())) {
        merged.put(counter.name(), Counter.of(counter.info(), counter.reading(), source.name()));
      }
    }
    CounterSet own = sets.get(GROUP);
    for (Counter counter : own == null ? List.<Counter>of() : own.counters()) {
      if (counter.reading().isAvailable() || !merged.containsKey(counter.name())) {
        merged.put(counter.name(), counter);
      }
    }
    if (!merged.isEmpty()) {
      sets.put(GROUP, CounterSet.of(GROUP, merged.values()));
    }
    return List.copyOf(sets.values());
  }

  private CounterSet ask() {
    CounterSet supplied;
    try {
      supplied = source.hwCounters(device, port);
      checkState(supplied.group() == GROUP, "it answered with the group %s", supplied.group());
    } catch (RuntimeException e) {
      supplied =
          CounterSet.unavailable(
              GROUP,
              Reading.Reason.READ_FAILED,
              "read failed: " + Objects.requireNonNullElse(e.getMessage(), e));
    }
    supplied
        .whyEmpty()
        .filter(why -> why.reason().orElseThrow() == Reading.Reason.READ_FAILED)
        .ifPresent(
            why -> dir.report(GROUP.folder(), Problem.Kind.FAILED, source.name() + ": " + why));
    return supplied;
  }
}
