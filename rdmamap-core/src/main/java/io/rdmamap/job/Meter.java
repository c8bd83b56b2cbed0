package io.rdmamap.job;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Symptom;
import io.rdmamap.counter.Traffic;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads a lease's ports again and again, and adds up what they counted. Two readings alone would
 * miss a counter that was reset and has passed its old value. Thread-safe.
 */
final class Meter {
  static final Duration INTERVAL = Duration.ofSeconds(10);

  private static final CounterSelection COUNTERS =
      CounterSelection.traffic().or(CounterSelection.showing(Symptom.values()));

  private final RdmaHost host;
  private final long start;

  /** By the names that the ports had at the start. */
  private final ImmutableMap<PortId, Tally> tallies;

  private long latest;
  private boolean stopped;

  Meter(RdmaHost host, List<PortId> ports) {
    this.host = host;
    this.start = host.ticker().read();
    this.tallies = Maps.toMap(ports, port -> new Tally(port, start));
  }

  Meter(RdmaHost host, List<PortId> ports, Saved saved) {
    this.host = host;
    this.start = Long.parseLong(saved.get("start"));
    this.tallies = Maps.toMap(ports, port -> new Tally(saved.under("port/" + port)));
  }

  synchronized void saveTo(Saved saved) {
    saved.put("start", start);
    tallies.forEach((port, tally) -> tally.saveTo(saved.under("port/" + port)));
  }

  /** Returns the names that the ports have among these devices. */
  List<PortId> portsAmong(List<RdmaDevice> devices) {
    return tallies.values().stream().map(tally -> tally.follow(devices)).toList();
  }

  /** Tells both meters of the ports that they have in common. */
  void noteSharing(Meter other) {
    for (Tally ours : tallies.values()) {
      for (Tally theirs : other.tallies.values()) {
        if (ours.port.equals(theirs.port)) {
          ours.shared = true;
          theirs.shared = true;
        }
      }
    }
  }

  synchronized void read() {
    if (stopped) {
      return;
    }
    latest = host.ticker().read();
    try {
      CounterSnapshot snapshot = sample();
      if (!tallies.values().stream().allMatch(tally -> tally.isIn(snapshot))) {
        portsAmong(
            Lists.transform(
                host.counters(CounterSelection.named()).devices(), DeviceCounters::identity));
        add(sample());
      } else {
        add(snapshot);
      }
    } catch (RdmaException e) {
      tallies.values().forEach(tally -> tally.miss(String.valueOf(e.getMessage())));
    }
  }

  private CounterSnapshot sample() {
    List<PortId> ports = tallies.values().stream().map(tally -> tally.port).toList();
    return host.counters(COUNTERS.on(DeviceFilter.onlyPorts(ports)));
  }

  private void add(CounterSnapshot snapshot) {
    tallies.values().forEach(tally -> tally.add(snapshot));
  }

  synchronized void stop() {
    read();
    stopped = true;
  }

  synchronized Usage usage(List<PortId> ports) {
    read();
    Map<String, Long> errors = new TreeMap<>();
    Set<String> gaps = new LinkedHashSet<>();
    Map<PortId, Traffic<Reading>> traffic = new LinkedHashMap<>();
    ImmutableList.Builder<PortId> shared = ImmutableList.builder();
    for (PortId port : ports) {
      Tally tally = requireNonNull(tallies.get(port));
      tally.errors().forEach((name, count) -> errors.merge(name, count, LongMath::saturatedAdd));
      tally.gaps().forEach(gap -> gaps.add(port + ": " + gap));
      traffic.put(port, tally.traffic());
      if (tally.shared) {
        shared.add(port);
      }
    }
    return new Usage(
        Duration.ofNanos(latest - start),
        new Traffic<>(
            sum(Maps.transformValues(traffic, Traffic::rxBytes), "bytes", gaps),
            sum(Maps.transformValues(traffic, Traffic::txBytes), "bytes", gaps),
            sum(Maps.transformValues(traffic, Traffic::rxPackets), "packets", gaps),
            sum(Maps.transformValues(traffic, Traffic::txPackets), "packets", gaps)),
        ImmutableMap.copyOf(errors),
        shared.build(),
        ImmutableList.copyOf(gaps));
  }

  private static Reading sum(Map<PortId, Reading> parts, String unit, Set<String> gaps) {
    Maps.filterValues(parts, part -> !part.isAvailable())
        .forEach((port, why) -> gaps.add(port + ": it has no count of " + unit));
    return parts.values().stream()
        .flatMap(part -> part.value().stream())
        .reduce(BigInteger::add)
        .map(Reading::of)
        .orElse(parts.values().iterator().next());
  }
}
