package io.rdmamap.counter;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.auto.value.AutoValue;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which counters to read. On real adapters each read is a firmware command, so select no more than
 * you need. Immutable.
 */
@AutoValue
public abstract class CounterSelection {
  CounterSelection() {}

  private static CounterSelection of(ImmutableSet<String> patterns, boolean traffic) {
    return new AutoValue_CounterSelection(
        patterns, ImmutableSet.of(), traffic, DeviceFilter.all(), false, ImmutableList.of());
  }

  /** Selects every counter of every device. */
  public static CounterSelection all() {
    return of(ImmutableSet.of("*"), false);
  }

  /** Selects only what {@link PortCounters#traffic()} needs: four files on most drivers. */
  public static CounterSelection traffic() {
    return of(ImmutableSet.of(), true);
  }

  /** Selects whole groups. */
  public static CounterSelection groups(CounterGroup... groups) {
    return of(
        Arrays.stream(groups).map(group -> group.folder() + "/*").collect(toImmutableSet()), false);
  }

  /**
   * Selects counters by name, such as {@code symbol_error}, or by folder and name, such as {@code
   * cm_tx_retries/req}. A {@code *} stands for any text.
   */
  public static CounterSelection named(String... patterns) {
    return of(ImmutableSet.copyOf(patterns), false);
  }

  /** Selects the counters that show any of these symptoms, whatever their drivers call them. */
  public static CounterSelection showing(Symptom... symptoms) {
    return new AutoValue_CounterSelection(
        ImmutableSet.of(),
        ImmutableSet.copyOf(symptoms),
        false,
        DeviceFilter.all(),
        false,
        ImmutableList.of());
  }

  /** Returns a selection of the counters of both, each on the devices that its own filter keeps. */
  public final CounterSelection or(CounterSelection other) {
    return filter().equals(other.filter()) && parts().isEmpty() && other.parts().isEmpty()
        ? join(other, filter(), ImmutableList.of())
        : join(other, DeviceFilter.all(), partsWith(other));
  }

  private ImmutableList<CounterSelection> partsWith(CounterSelection other) {
    return Stream.of(this, other)
        .flatMap(
            side ->
                side.parts().isEmpty()
                    ? Stream.of(side)
                    : side.parts().stream().map(part -> part.on(side.filter())))
        .collect(toImmutableList());
  }

  /** Returns the counters that are selected for one port, which differ only after {@link #or}. */
  public final CounterSelection forPort(PortId port) {
    return where(filter -> filter.includesPort(port));
  }

  /** As {@link #forPort}, for the counters of a device as a whole. */
  public final CounterSelection forDevice(String device) {
    return where(filter -> filter.includesDevice(device));
  }

  private CounterSelection where(Predicate<DeviceFilter> keeps) {
    if (parts().isEmpty()) {
      return this;
    }
    CounterSelection here = named().on(filter());
    for (CounterSelection part : parts()) {
      here = keeps.test(part.filter()) ? here.join(part, filter(), ImmutableList.of()) : here;
    }
    return includesPortState() ? here.withPortState() : here;
  }

  private CounterSelection join(
      CounterSelection other, DeviceFilter filter, ImmutableList<CounterSelection> parts) {
    return new AutoValue_CounterSelection(
        Sets.union(patterns(), other.patterns()).immutableCopy(),
        Sets.union(symptoms(), other.symptoms()).immutableCopy(),
        wantsTraffic() || other.wantsTraffic(),
        filter,
        includesPortState() || other.includesPortState(),
        parts);
  }

  /** Returns this selection narrowed to the devices and ports that a filter keeps. */
  public final CounterSelection on(DeviceFilter devices) {
    return new AutoValue_CounterSelection(
        patterns(),
        symptoms(),
        wantsTraffic(),
        filter().and(devices),
        includesPortState(),
        parts());
  }

  /**
   * Returns this selection with each port's two states. A {@link Sampler} then reads the state each
   * time, and the physical state too while the port is not active.
   */
  public final CounterSelection withPortState() {
    return new AutoValue_CounterSelection(
        patterns(), symptoms(), wantsTraffic(), filter(), true, parts());
  }

  abstract ImmutableSet<String> patterns();

  abstract ImmutableSet<Symptom> symptoms();

  abstract boolean wantsTraffic();

  /** The devices and ports to read, among those that the host's own filter keeps. */
  public abstract DeviceFilter filter();

  /** Whether each port's state and physical state are read too. */
  public abstract boolean includesPortState();

  /** The selections that were joined with different filters; none if all ports are alike. */
  abstract ImmutableList<CounterSelection> parts();

  /** Returns whether nothing but traffic is selected. */
  public final boolean isTrafficOnly() {
    return wantsTraffic() && patterns().isEmpty() && symptoms().isEmpty();
  }

  /** Returns false if no counter of the group can be selected, so that it need not be listed. */
  public final boolean mayInclude(CounterGroup group) {
    for (String pattern : patterns()) {
      int slash = pattern.indexOf('/');
      if (slash < 0 || matches(pattern.substring(0, slash), group.folder())) {
        return true;
      }
    }
    return (wantsTraffic() && !group.isConnectionManager())
        || CounterCatalog.hasAny(group, symptoms());
  }

  /** Returns the selected ones among all the counters that one port or device has. */
  public final ImmutableList<CounterInfo> select(List<CounterInfo> available) {
    if (patterns().contains("*")) {
      return ImmutableList.copyOf(available);
    }
    Set<CounterInfo> traffic = new HashSet<>();
    if (wantsTraffic()) {
      for (TrafficField field : TrafficField.values()) {
        traffic.addAll(bestParts(field, available));
      }
    }
    return available.stream()
        .filter(info -> traffic.contains(info) || shows(info) || isNamed(info))
        .collect(toImmutableList());
  }

  private static List<CounterInfo> bestParts(TrafficField field, List<CounterInfo> available) {
    for (TrafficField.Formula formula : field.formulas()) {
      List<CounterInfo> parts =
          available.stream()
              .filter(
                  info -> info.group() == formula.group() && formula.names().contains(info.name()))
              .toList();
      if (parts.size() == formula.names().size()) {
        return parts;
      }
    }
    return List.of();
  }

  private boolean shows(CounterInfo info) {
    return symptoms().contains(info.symptom().orElse(null));
  }

  private boolean isNamed(CounterInfo info) {
    return patterns().stream()
        .anyMatch(
            pattern -> matches(pattern, pattern.contains("/") ? info.toString() : info.name()));
  }

  private static boolean matches(String pattern, String text) {
    List<String> pieces = Splitter.on('*').splitToList(pattern);
    if (pieces.size() == 1 || !text.startsWith(pieces.get(0))) {
      return pattern.equals(text);
    }
    int at = pieces.get(0).length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      at = text.indexOf(piece, at);
      if (at < 0) {
        return false;
      }
      at += piece.length();
    }
    return text.substring(at).endsWith(Iterables.getLast(pieces));
  }
}
