package io.rdmamap.counter;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sums readings or changes over a {@link Scope}.
 *
 * @param <D> the type of a device
 * @param <T> the type of a value
 */
abstract class Summation<D, T> {
  /** One port's contribution. */
  record Part<T>(RdmaDevice device, PortCounters port, Traffic<T> traffic, Map<Key, T> values) {
    PortId id() {
      return port.id();
    }

    /** The function whose link this is, or the device where that is not known. */
    Object owner() {
      return Adapters.linkOwner(device).<Object>map(address -> address).orElse(device.name());
    }

    /** The same for all the ports that show one physical link. */
    Object link() {
      boolean numberedApart = port.role().isView() || port.role() == PortRole.UPLINK;
      return List.of(owner(), numberedApart ? 1 : id().number());
    }
  }

  /** What makes counters of different ports the same counter. */
  record Key(CounterGroup group, String name, CounterInfo.Unit unit) {}

  private final Map<Key, CounterInfo> infos = new HashMap<>();

  abstract List<Part<T>> parts(D device);

  /** Returns the value's number, or null if it cannot be added. */
  abstract @Nullable BigInteger number(T value);

  abstract boolean isSaturated(T value);

  abstract T add(T a, T b);

  /** Returns the value of a sum of no ports. */
  abstract T nothing();

  static Summation<DeviceCounters, Reading> ofReadings() {
    return new Summation<>() {
      @Override
      List<Part<Reading>> parts(DeviceCounters device) {
        return device.ports().stream()
            .map(
                port ->
                    new Part<>(
                        device.identity(),
                        port,
                        port.traffic(),
                        index(port.counters(), Counter::info, Counter::reading)))
            .toList();
      }

      @Override
      @Nullable BigInteger number(Reading value) {
        return value.value().orElse(null);
      }

      @Override
      boolean isSaturated(Reading value) {
        return value.isSaturated();
      }

      @Override
      Reading nothing() {
        return Reading.unavailable(Reading.Reason.NOT_EXPOSED, "there is no port to sum");
      }

      @Override
      Reading add(Reading a, Reading b) {
        return a.plus(b);
      }
    };
  }

  static Summation<DeviceDelta, Change> ofChanges() {
    return new Summation<>() {
      @Override
      List<Part<Change>> parts(DeviceDelta device) {
        return device.ports().stream()
            .map(
                port ->
                    new Part<>(
                        device.later().identity(),
                        port.later(),
                        port.traffic(),
                        index(port.changes(), CounterChange::info, CounterChange::change)))
            .toList();
      }

      @Override
      @Nullable BigInteger number(Change value) {
        return value.increase().orElse(null);
      }

      @Override
      boolean isSaturated(Change value) {
        return value.kind() == Change.Kind.SATURATED;
      }

      @Override
      Change nothing() {
        return Change.unknown(Change.Kind.UNAVAILABLE);
      }

      @Override
      Change add(Change a, Change b) {
        return a.plus(b);
      }
    };
  }

  final <C> Map<Key, T> index(
      List<C> counters, Function<C, CounterInfo> infoOf, Function<C, T> valueOf) {
    Map<Key, T> values = new HashMap<>();
    for (C counter : counters) {
      CounterInfo info = infoOf.apply(counter);
      if (info.kind() == CounterInfo.Kind.COUNTER) {
        Key key = new Key(info.group(), info.name(), info.unit());
        infos.putIfAbsent(key, info);
        values.put(key, valueOf.apply(counter));
      }
    }
    return values;
  }

  final ImmutableList<Totals<T>> totals(
      Scope scope, List<D> devices, Function<D, DeviceCounters> countersOf, List<Gap> gaps) {
    List<RdmaDevice> identities =
        Stream.concat(
                devices.stream().map(countersOf).map(DeviceCounters::identity),
                gaps.stream().flatMap(gap -> gap.unplugged().stream()))
            .toList();
    int[] adapters = Adapters.group(identities);
    List<List<Part<T>>> parts = devices.stream().map(this::parts).toList();
    CountedPorts counted = new CountedPorts(scope, Iterables.concat(parts));
    Map<String, List<Part<T>>> groups = new LinkedHashMap<>();
    if (scope == Scope.HOST) {
      groups.put("host", new ArrayList<>());
    }
    for (int i = 0; i < devices.size(); i++) {
      for (Part<T> part : Iterables.filter(parts.get(i), counted::includes)) {
        String name =
            switch (scope) {
              case PORT -> part.id().toString();
              case DEVICE -> part.id().device();
              case ADAPTER -> identities.get(adapters[i]).name();
              case HOST -> "host";
            };
        groups.computeIfAbsent(name, unused -> new ArrayList<>()).add(part);
      }
    }
    Map<String, String> adapterOf = new HashMap<>();
    for (int i = 0; i < devices.size(); i++) {
      adapterOf.put(identities.get(i).name(), identities.get(adapters[i]).name());
    }
    ListMultimap<String, Gap> gapsOf = ArrayListMultimap.create();
    int nextUnplugged = devices.size();
    for (Gap gap : gaps) {
      // Another device may have taken the name of one that went away.
      boolean gone = gap.unplugged().isPresent();
      int adapter = gone ? adapters[nextUnplugged++] : -1;
      String name =
          switch (scope) {
            case PORT -> null;
            case DEVICE -> gone ? null : gap.device();
            case ADAPTER ->
                gone
                    ? identities.get(adapter).name()
                    : adapterOf.getOrDefault(gap.device(), gap.device());
            case HOST -> "host";
          };
      if (name != null) {
        gapsOf.put(name, gap);
        groups.putIfAbsent(name, List.of());
      }
    }
    return groups.entrySet().stream()
        .map(group -> totals(group.getKey(), group.getValue(), gapsOf.get(group.getKey())))
        .collect(toImmutableList());
  }

  private Totals<T> totals(String name, List<Part<T>> parts, List<Gap> gaps) {
    Set<Key> keys =
        new TreeSet<>(
            Comparator.comparing(Key::group).thenComparing(Key::name).thenComparing(Key::unit));
    parts.forEach(part -> keys.addAll(part.values().keySet()));
    ImmutableMap.Builder<CounterInfo, Total<T>> counters = ImmutableMap.builder();
    for (Key key : keys) {
      CounterInfo info = requireNonNull(infos.get(key));
      counters.put(
          info,
          total(
              info.countsWholeLink() ? onePerLink(parts, key) : thatShouldHave(parts, key),
              part -> part.values().get(key),
              gaps));
    }
    return new Totals<>(
        name,
        parts.stream().map(Part::id).collect(toImmutableList()),
        Traffic.of(field -> total(parts, part -> part.traffic().get(field), gaps)),
        counters.build());
  }

  /** Drivers give a VF fewer counters than its PF, which leaves no gap in the PF's. */
  private Collection<Part<T>> thatShouldHave(List<Part<T>> parts, Key key) {
    return parts.stream()
        .filter(
            part ->
                part.values().containsKey(key)
                    || part.port().role() != PortRole.VIRTUAL_FUNCTION
                    || part.port()
                        .group(key.group())
                        .whyEmpty()
                        .flatMap(Reading::reason)
                        .filter(
                            why ->
                                why == Reading.Reason.READ_FAILED
                                    || why == Reading.Reason.TIMED_OUT)
                        .isPresent())
        .toList();
  }

  /** Keeps each link's highest value, since a VF may show the link's count, or 0, or nothing. */
  private Collection<Part<T>> onePerLink(List<Part<T>> parts, Key key) {
    Comparator<Part<T>> informative =
        Comparator.<Part<T>, Boolean>comparing(
                part -> part.values().containsKey(key) && isSaturated(part.values().get(key)))
            .thenComparing(part -> rank(part.values().get(key)));
    Map<Object, Part<T>> best = new LinkedHashMap<>();
    parts.forEach(
        part -> best.merge(part.link(), part, (a, b) -> informative.compare(a, b) >= 0 ? a : b));
    return best.values();
  }

  private BigInteger rank(@Nullable T value) {
    BigInteger number = value == null ? null : number(value);
    return number != null ? number : BigInteger.valueOf(value == null ? -2 : -1);
  }

  private Total<T> total(
      Collection<Part<T>> parts, Function<Part<T>, @Nullable T> valueOf, List<Gap> gaps) {
    T sum = null;
    T why = null;
    ImmutableSet.Builder<PortId> missing = ImmutableSet.builder();
    ImmutableList.Builder<PortId> saturated = ImmutableList.builder();
    for (Part<T> part : parts) {
      T value = valueOf.apply(part);
      if (value != null && number(value) != null) {
        sum = sum == null ? value : add(sum, value);
      } else if (why == null) {
        why = value;
      }
      if (value != null && isSaturated(value)) {
        saturated.add(part.id());
      } else if (value == null || number(value) == null) {
        missing.add(part.id());
      }
    }
    gaps.forEach(gap -> missing.addAll(gap.ports()));
    ImmutableList<PortId> absent = missing.build().asList();
    ImmutableList<PortId> stuck = saturated.build();
    boolean exact =
        !parts.isEmpty() && absent.isEmpty() && stuck.isEmpty() && Gap.devices(gaps).isEmpty();
    return new Total<>(
        sum != null ? sum : requireNonNullElseGet(why, this::nothing),
        absent,
        stuck,
        Gap.devices(gaps),
        exact);
  }
}
