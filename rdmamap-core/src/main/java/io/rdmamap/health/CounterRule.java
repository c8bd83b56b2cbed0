package io.rdmamap.health;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterChange;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.DeviceDelta;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Symptom;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.health.Rise;
import io.rdmamap.internal.health.Words;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A rule that limits how fast counters of a port may rise. Each counter is held against the limits
 * by itself. Only a rise counts, so an old total is no fault. With a {@link LinkHistory}, the rises
 * that earlier checks saw within a limit's window count too. Immutable.
 */
public final class CounterRule implements HealthRule {
  private final String name;
  private final List<?> subjects;
  private final CounterSelection selection;
  private final List<RateLimit> limits;
  private final String advice;

  private CounterRule(
      String name,
      List<?> subjects,
      CounterSelection selection,
      List<RateLimit> limits,
      String advice) {
    this.name = requireNonNull(name);
    this.subjects = subjects;
    this.selection = selection;
    this.limits = limits;
    this.advice = requireNonNull(advice);
  }

  /**
   * Starts a rule on counters as {@link CounterSelection#named} spells them. Until it is given a
   * limit, it reports that it has none.
   */
  public static CounterRule of(String name, String... counters) {
    checkArgument(counters.length > 0, "the rule %s needs a counter", name);
    return new CounterRule(
        name, List.of(counters), CounterSelection.named(counters), List.of(), "");
  }

  /** As {@link #of}, on the counters that show these symptoms on any driver. */
  public static CounterRule on(String name, Symptom... symptoms) {
    checkArgument(symptoms.length > 0, "the rule %s needs a symptom", name);
    return new CounterRule(
        name, List.of(symptoms), CounterSelection.showing(symptoms), List.of(), "");
  }

  /**
   * Returns this rule with one more limit: at most {@code count} in each {@code window}. A short
   * interval is never scaled up to the window: it breaches the limit only if it alone holds more
   * than {@code count}. A longer one is averaged.
   */
  public CounterRule over(long count, Duration window, Severity severity) {
    checkArgument(count >= 0, "a limit is not negative: %s", count);
    checkArgument(window.toNanos() > 0, "a window is positive: %s", window);
    List<RateLimit> more = new ArrayList<>(limits);
    more.add(new RateLimit(count, window, requireNonNull(severity)));
    return new CounterRule(name, subjects, selection, more, advice);
  }

  /** Returns this rule with a limit that any rise breaches. */
  public CounterRule anyIncrease(Severity severity) {
    return over(0, Duration.ofNanos(1), severity);
  }

  Stream<Duration> windows() {
    return limits.stream().map(RateLimit::window);
  }

  CounterRule withoutLimits() {
    return new CounterRule(name, subjects, selection, List.of(), advice);
  }

  /** Returns this rule with what its findings say to check next. */
  public CounterRule advice(String advice) {
    return new CounterRule(name, subjects, selection, limits, advice);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public CounterSelection counters() {
    return selection;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    if (limits.isEmpty()) {
      return List.of(Finding.builder(name, Severity.UNKNOWN, "the rule has no limit").build());
    }
    Map<List<String>, Finding> findings = new LinkedHashMap<>();
    boolean remembered = checkHistory(inspection, findings);
    Optional<CounterDelta> delta = inspection.evidence().delta();
    if (delta.isEmpty()) {
      return remembered || !findings.isEmpty()
          ? List.copyOf(findings.values())
          : List.of(Finding.skipped(name, Words.NEEDS_INTERVAL));
    }
    List<PortId> without = new ArrayList<>();
    Set<String> devices = new HashSet<>();
    SetMultimap<String, String> namesAtPorts = HashMultimap.create();
    Map<PortId, PortDelta> moved = new HashMap<>();
    delta.get().ports().forEach(port -> moved.put(port.id(), port));
    for (RdmaPort port : inspection.ports()) {
      PortId id = port.id();
      devices.add(id.device());
      PortDelta own = moved.get(id);
      List<CounterChange> changes = own == null ? List.of() : watched(own.changes(), own.earlier());
      if (changes.isEmpty()) {
        without.add(id);
      }
      for (CounterChange change : changes) {
        namesAtPorts.put(id.device(), change.info().name());
        if (!inspection.repeatsItsParent(id, change.info())) {
          judge(change, requireNonNull(own).elapsed(), inspection.comesAndGoes(id.device()))
              .ifPresent(finding -> add(findings, change.info(), finding.portId(id)));
        }
      }
    }
    // Some drivers count for the whole device. Where the ports have the same counter, as on mlx4,
    // the device's sum would only repeat them.
    Set<String> counting = new HashSet<>();
    for (DeviceDelta device : delta.get().devices()) {
      for (CounterChange change : watched(device.changes(), Optional.empty())) {
        if (devices.contains(device.name())
            && !namesAtPorts.containsEntry(device.name(), change.info().name())) {
          counting.add(device.name());
          judge(change, delta.get().elapsed(), inspection.comesAndGoes(device.name()))
              .ifPresent(finding -> add(findings, change.info(), finding.device(device.name())));
        }
      }
    }
    without.removeIf(port -> counting.contains(port.device()));
    if (!without.isEmpty()) {
      findings.put(List.of(), Finding.skipped(name, Words.noCounterOn(without)));
    }
    return List.copyOf(findings.values());
  }

  /** Where the interval and the history tell of one counter, the worse stays, or the interval. */
  private static void add(Map<List<String>, Finding> all, CounterInfo info, Finding.Builder next) {
    Finding finding = next.build();
    all.merge(
        List.of(finding.device().orElseThrow(), finding.port().toString(), info.toString()),
        finding,
        (old, fresh) -> old.severity().compareTo(fresh.severity()) > 0 ? old : fresh);
  }

  /** Returns whether the history has an earlier value of a watched counter on every port. */
  private boolean checkHistory(Inspection inspection, Map<List<String>, Finding> findings) {
    Evidence evidence = inspection.evidence();
    Set<PortId> unjudged = new HashSet<>(Lists.transform(inspection.ports(), RdmaPort::id));
    // A rail that has since died is no better for it.
    Set<PortId> judged = Sets.union(Set.copyOf(unjudged), Set.copyOf(inspection.rails().all()));
    for (var link : evidence.input(LinkHistory.class).orElse(LinkHistory.empty()).links()) {
      PortId id = link.portId();
      if (!judged.contains(id) || !LinkStep.wasSeenTwice(link)) {
        continue;
      }
      List<Counter> kept = LinkStep.keptCounters(id, evidence);
      for (CounterInfo info : selection.select(Lists.transform(kept, Counter::info))) {
        unjudged.remove(id);
        for (RateLimit limit :
            inspection.repeatsItsParent(id, info) ? List.<RateLimit>of() : limits) {
          breach(link, info, limit).ifPresent(finding -> add(findings, info, finding.portId(id)));
        }
      }
    }
    return unjudged.isEmpty() && !inspection.ports().isEmpty();
  }

  /** Tells of the longest run of rises, ending within a limit's window, that breaches the limit. */
  private Optional<Finding.Builder> breach(
      LinkHistory.Link link, CounterInfo info, RateLimit limit) {
    String counter = info.toString();
    BigInteger sum = BigInteger.ZERO;
    String worst = null;
    for (Rise rise : Lists.reverse(link.rises())) {
      Instant now = link.lastSeen().orElse(rise.to());
      if (rise.counter().equals(counter)
          && Duration.between(rise.to(), now).compareTo(limit.window()) < 0) {
        sum = sum.add(BigInteger.valueOf(rise.amount()));
        Duration elapsed = Duration.between(rise.from(), now);
        worst = limit.isBreached(sum, elapsed) ? sum + " in " + Words.time(elapsed) : worst;
      }
    }
    return Optional.ofNullable(worst).map(value -> breached(info, value, limit));
  }

  private Finding.Builder breached(CounterInfo counter, String value, RateLimit limit) {
    String message = Words.counter(counter) + " rose by " + value + "; the limit is " + limit;
    Finding.Builder finding =
        Finding.builder(name, limit.severity(), message).measured(value, limit);
    return advice.isEmpty() ? finding : finding.advice(advice);
  }

  private List<CounterChange> watched(List<CounterChange> changes, Optional<PortCounters> earlier) {
    Set<CounterInfo> wanted =
        new HashSet<>(selection.select(Lists.transform(changes, CounterChange::info)));
    return changes.stream()
        .filter(each -> wanted.contains(each.info()))
        .filter(each -> each.change().kind() != Change.Kind.NOT_A_COUNTER)
        .filter(each -> !isUnsupported(each.counter(), earlier))
        .toList();
  }

  /** One that had a value when the interval began is supported, and has failed. */
  private static boolean isUnsupported(Counter counter, Optional<PortCounters> earlier) {
    return counter.reading().reason().equals(Optional.of(Reading.Reason.UNSUPPORTED))
        && earlier
            .filter(port -> port.reading(counter.info().group(), counter.name()).isAvailable())
            .isEmpty();
  }

  private Optional<Finding.Builder> judge(
      CounterChange each, Duration elapsed, boolean mayRestart) {
    String counter = Words.counter(each.info());
    Change change = each.change();
    if (change.minimumIncrease().isEmpty()) {
      // No rise could have made a rule of notes find a fault, so the verdict stands without it.
      boolean matters =
          !mayRestart && limits.stream().anyMatch(limit -> limit.severity() != Severity.NOTE);
      Severity severity =
          matters || !each.counter().reading().isAvailable() ? Severity.UNKNOWN : Severity.SKIPPED;
      String message = counter + " " + whyUnknown(each);
      return Optional.of(Finding.builder(name, severity, message).advice(Words.UNREAD_ADVICE));
    }
    BigInteger rise = change.minimumIncrease().get();
    boolean saturated = change.kind() == Change.Kind.SATURATED;
    String value = (saturated ? "at least " : "") + rise + " in " + Words.time(elapsed);
    Optional<RateLimit> breached =
        limits.stream()
            .filter(limit -> limit.isBreached(rise, elapsed))
            .max(Comparator.comparing(RateLimit::severity));
    if (breached.isPresent()) {
      return Optional.of(breached(each.info(), value, breached.get()));
    } else if (saturated) {
      return Optional.of(Finding.builder(name, Severity.SKIPPED, counter + " is saturated"));
    }
    for (RateLimit limit : limits) {
      if (limit.isOnCourse(rise, elapsed)) {
        String message =
            counter + " rose by " + value + ", too short a time to hold against " + limit;
        String again = "check again over " + Words.time(limit.window());
        return Optional.of(
            Finding.builder(name, Severity.NOTE, message).measured(value, limit).advice(again));
      }
    }
    return Optional.empty();
  }

  private static String whyUnknown(CounterChange each) {
    Reading reading = each.counter().reading();
    if (!reading.isAvailable()) {
      return "could not be read: " + reading;
    }
    return each.change().kind() == Change.Kind.RESET
        ? "was reset in the interval"
        : "has no earlier reading";
  }

  @Override
  public String toString() {
    return name + subjects + limits;
  }

  /** At most {@code count} in each {@code window}. */
  private record RateLimit(long count, Duration window, Severity severity) {
    /** One error in ten seconds is not 360 an hour, so a short interval counts as a window. */
    boolean isBreached(BigInteger rise, Duration elapsed) {
      return isOnCourse(rise, elapsed.compareTo(window) < 0 ? window : elapsed);
    }

    /** Returns whether the limit would be breached if the rise went on at this pace. */
    boolean isOnCourse(BigInteger rise, Duration time) {
      BigInteger allowed = BigInteger.valueOf(count).multiply(BigInteger.valueOf(time.toNanos()));
      return rise.multiply(BigInteger.valueOf(window.toNanos())).compareTo(allowed) > 0;
    }

    @Override
    public String toString() {
      return count == 0 ? "0" : count + " in " + Words.time(window);
    }
  }
}
