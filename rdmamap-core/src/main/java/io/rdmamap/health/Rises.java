package io.rdmamap.health;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Symptom;
import io.rdmamap.device.PortId;
import io.rdmamap.health.LinkHistory.Rise;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps when a link's counters rose, so that a limit can be held over its own window. */
final class Rises {
  /** Begins the names of the totals, among a link's counts. */
  static final String TOTAL = "total/";

  /** Old rises are merged into spans of up to this part of their age, which bounds their number. */
  private static final int PARTS = 8;

  private Rises() {}

  /** Returns a port's counters by their names in a history. A device's go with its last port. */
  static Map<String, Counter> countersOf(PortId port, Evidence evidence) {
    Map<String, Counter> counters = new LinkedHashMap<>();
    DeviceCounters device =
        evidence.counters().flatMap(all -> all.device(port.device())).orElse(null);
    for (PortCounters each : device == null ? List.<PortCounters>of() : device.ports()) {
      if (each.id().equals(port)) {
        each.counters().forEach(counter -> counters.put(counter.info().toString(), counter));
        if (each.equals(Iterables.getLast(requireNonNull(device).ports()))) {
          device.hwCounters().counters().forEach(c -> counters.putIfAbsent(c.info().toString(), c));
        }
      }
    }
    counters.values().removeIf(counter -> !isKept(counter));
    return counters;
  }

  /** A link's falls are kept as its flaps. */
  private static boolean isKept(Counter counter) {
    CounterInfo info = counter.info();
    return counter.reading().isAvailable()
        && info.kind() == CounterInfo.Kind.COUNTER
        && !info.symptom().equals(Optional.of(Symptom.LINK_DOWN));
  }

  /** Returns the rises that ended within some time before now, with the old ones merged. */
  static List<Rise> thinned(List<Rise> rises, Instant now, Duration kept) {
    List<Rise> result = new ArrayList<>();
    for (Rise rise : ImmutableList.sortedCopyOf(comparing(Rise::counter), rises)) {
      Duration age = Duration.between(rise.to(), now);
      Rise last = Iterables.getLast(result, null);
      if (last != null
          && last.counter().equals(rise.counter())
          && Duration.between(last.from(), rise.to()).compareTo(age.dividedBy(PARTS)) < 0) {
        long sum = LongMath.saturatedAdd(last.amount(), rise.amount());
        result.set(result.size() - 1, new Rise(rise.counter(), last.from(), rise.to(), sum));
      } else if (age.compareTo(kept) <= 0) {
        result.add(rise);
      }
    }
    return result;
  }

  /** A counter's rise over some time up to a link's last check. */
  record Span(BigInteger rise, Duration elapsed) {}

  /** Returns a span that breaches a limit, from the rises that ended within its window. */
  static Optional<Span> breach(LinkHistory.Link link, String counter, CounterRule.RateLimit limit) {
    BigInteger sum = BigInteger.ZERO;
    Span worst = null;
    for (Rise rise : Lists.reverse(link.rises())) {
      Instant now = link.lastSeen().orElse(rise.to());
      if (rise.counter().equals(counter)
          && Duration.between(rise.to(), now).compareTo(limit.window()) < 0) {
        sum = sum.add(BigInteger.valueOf(rise.amount()));
        Duration elapsed = Duration.between(rise.from(), now);
        worst = limit.isBreached(sum, elapsed) ? new Span(sum, elapsed) : worst;
      }
    }
    return Optional.ofNullable(worst);
  }
}
