package io.rdmamap.job;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterChange;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Traffic;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** What one port has counted since a lease began. It never has more than the truth. */
final class Tally {
  /** After so long, a busy counter may have been reset and have passed its old value. */
  private static final Duration LONGEST_PAUSE = Meter.INTERVAL.multipliedBy(6);

  /** A counter's latest raw value, and the sum of its increases. */
  private record Count(CounterInfo info, BigInteger last, BigInteger total) {}

  /** The port's present name. This and the three below are used without the meter's lock. */
  volatile PortId port;

  volatile boolean shared;
  private volatile String guid = "";
  private volatile String address = "";

  private String registration = "";
  private long readAt;
  private boolean begun;
  private final Map<String, Count> counts = new TreeMap<>();
  private final Set<String> lasting = new LinkedHashSet<>();

  /** What is wrong with the latest reading, and a later one may make up for. */
  private final List<String> passing = new ArrayList<>();

  Tally(PortId port, long start) {
    this.port = port;
    this.readAt = start;
  }

  Tally(Saved saved) {
    this(PortId.parse(saved.get("name")), Long.parseLong(saved.get("readAt")));
    shared = Boolean.parseBoolean(saved.get("shared"));
    guid = saved.get("guid");
    address = saved.get("address");
    registration = saved.get("registration");
    begun = true;
    lasting.addAll(saved.list("gaps", gap -> gap));
    for (CounterGroup group : CounterGroup.values()) {
      saved
          .under(group.folder())
          .asMap()
          .forEach(
              (name, numbers) -> {
                CounterInfo info = CounterInfo.describe(group, name);
                List<String> both = Splitter.on(' ').splitToList(numbers);
                counts.put(
                    info.toString(),
                    new Count(info, new BigInteger(both.get(0)), new BigInteger(both.get(1))));
              });
    }
  }

  void saveTo(Saved saved) {
    saved.put("name", port);
    saved.put("readAt", readAt);
    saved.put("shared", shared);
    saved.put("guid", guid);
    saved.put("address", address);
    saved.put("registration", registration);
    saved.putList("gaps", lasting);
    for (Count count : counts.values()) {
      saved
          .under(count.info.group().folder())
          .put(count.info.name(), count.last + " " + count.total);
    }
  }

  /** Follows the port's device through a rename, and returns the port's name. */
  PortId follow(List<RdmaDevice> devices) {
    List<RdmaDevice> same = devices.stream().filter(this::isSame).toList();
    if (same.size() == 1) {
      port = new PortId(same.get(0).name(), port.number());
    }
    return port;
  }

  private static String guidOf(RdmaDevice device) {
    return device.nodeGuid().filter(each -> !each.isZero()).map(Guid::toString).orElse("");
  }

  boolean isIn(CounterSnapshot snapshot) {
    return snapshot
        .device(port.device())
        .filter(device -> !isAnother(device.identity()))
        .isPresent();
  }

  private static String addressOf(RdmaDevice device) {
    return device.pciAddress().map(PciAddress::toString).orElse("");
  }

  /** A VF often has no GUID, and a software device has no address. */
  private boolean isSame(RdmaDevice device) {
    return !(guid + address).isEmpty()
        && guidOf(device).equals(guid)
        && addressOf(device).equals(address);
  }

  private boolean isAnother(RdmaDevice device) {
    return differ(guid, guidOf(device)) || differ(address, addressOf(device));
  }

  private static boolean differ(String one, String other) {
    return !one.isEmpty() && !other.isEmpty() && !one.equals(other);
  }

  void miss(String why) {
    passing.clear();
    passing.add("it cannot be read now: " + why);
    begun = true;
  }

  void add(CounterSnapshot snapshot) {
    PortId id = port;
    PortCounters now = snapshot.port(id).filter(unused -> isIn(snapshot)).orElse(null);
    if (now == null || now.counters().isEmpty()) {
      miss(
          snapshot.problems().stream()
              .filter(problem -> problem.affects(id, Problem.Aspect.COUNTERS))
              .map(Problem::message)
              .findFirst()
              .orElse(now == null ? "it has gone" : "it shows no counters here"));
      return;
    }
    DeviceCounters device = snapshot.device(id.device()).orElseThrow();
    String registered = Objects.toString(device.registration(), "");
    if (!registration.isEmpty() && !registration.equals(registered)) {
      lasting.add("its device was registered again, which may have reset its counters");
      if (guid.isEmpty()) {
        // It may be another device that took the name, so the counts go on from here.
        for (Counter counter : now.counters()) {
          counts.computeIfPresent(
              counter.info().toString(),
              (name, count) ->
                  new Count(count.info, counter.reading().value().orElse(count.last), count.total));
        }
      }
    } else if (begun && device.nanos() - readAt > LONGEST_PAUSE.toNanos()) {
      lasting.add("it went unread for over a minute, in which a reset may have passed unseen");
    }
    passing.clear();
    changes(device, now).stream()
        .filter(step -> step.info().category() != CounterInfo.Category.CONGESTION)
        .forEach(this::add);
    Set<String> shown = Set.copyOf(Lists.transform(now.counters(), each -> each.info().toString()));
    Sets.difference(counts.keySet(), shown).stream()
        .limit(1)
        .forEach(name -> passing.add(name + " cannot be read now"));
    guid = guid.isEmpty() ? guidOf(device.identity()) : guid;
    address = address.isEmpty() ? addressOf(device.identity()) : address;
    registration = registered;
    readAt = device.nanos();
    begun = true;
  }

  private void add(CounterChange step) {
    String name = step.info().toString();
    Reading reading = step.counter().reading();
    Count before = counts.get(name);
    if (!reading.isAvailable()) {
      if (before != null || reading.reason().orElseThrow() != Reading.Reason.UNSUPPORTED) {
        passing.add(name + " cannot be read now: " + reading);
      }
      return;
    }
    BigInteger value = reading.value().orElseThrow();
    BigInteger increase = step.change().minimumIncrease().orElse(BigInteger.ZERO);
    if (before == null && begun) {
      lasting.add("some counters could not be read when the lease began");
    } else if (step.change().kind() == Change.Kind.RESET) {
      increase = value;
      lasting.add(
          "its counters were reset, which lost what they had counted since they were last read");
    }
    if (reading.isSaturated()) {
      lasting.add(name + " is stuck at its ceiling");
    }
    BigInteger total = before == null ? BigInteger.ZERO : before.total.add(increase);
    counts.put(name, new Count(step.info(), value, total));
  }

  /** Compares as two snapshots would, but each counter with the last reading that had a number. */
  private List<CounterChange> changes(DeviceCounters device, PortCounters now) {
    List<Counter> earlier = new ArrayList<>();
    for (Counter counter : now.counters()) {
      Count count = counts.get(counter.info().toString());
      if (count != null) {
        earlier.add(Counter.of(counter.info(), Reading.of(count.last), counter.source()));
      }
    }
    Function<PortCounters, CounterSnapshot> alone =
        counters -> {
          var one =
              new DeviceCounters(
                  device.identity(), device.hwCounters(), ImmutableList.of(counters), 0, null);
          return CounterSnapshot.of(List.of(one), List.of(), 0, "");
        };
    return alone
        .apply(now)
        .since(alone.apply(portWith(now.id(), earlier)))
        .ports()
        .get(0)
        .changes();
  }

  private static PortCounters portWith(PortId id, List<Counter> counters) {
    List<CounterSet> groups = new ArrayList<>();
    Multimaps.index(counters, counter -> counter.info().group())
        .asMap()
        .forEach((group, members) -> groups.add(CounterSet.of(group, members)));
    return new PortCounters(id, groups);
  }

  Traffic<Reading> traffic() {
    List<Counter> totals =
        counts.values().stream()
            .map(count -> Counter.of(count.info, Reading.of(count.total), Counter.SYSFS))
            .toList();
    return portWith(port, totals).traffic();
  }

  Map<String, Long> errors() {
    Map<String, Long> errors = new TreeMap<>();
    for (Count count : counts.values()) {
      CounterInfo info = count.info;
      if (info.category() == CounterInfo.Category.ERROR && count.total.signum() > 0) {
        // A port may show one counter in two folders.
        String name = info.group().isConnectionManager() ? info.toString() : info.name();
        errors.merge(
            name, count.total.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue(), Math::max);
      }
    }
    return errors;
  }

  List<String> gaps() {
    return ImmutableList.copyOf(Iterables.concat(lasting, passing));
  }
}
