package io.rdmamap.health;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterChange;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.DeviceDelta;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A rule that limits how fast counters of a port may rise. Each counter is held against the limits
 * by itself. Only a rise counts, so an old total is no fault. Immutable.
 */
public final class CounterRule implements HealthRule {
  private final String name;
  private final ImmutableList<String> names;
  private final CounterSelection selection;
  private final ImmutableList<RateLimit> limits;
  private final String advice;

  private CounterRule(
      String name, ImmutableList<String> names, ImmutableList<RateLimit> limits, String advice) {
    this.name = requireNonNull(name);
    this.names = names;
    this.selection = CounterSelection.named(names.toArray(String[]::new));
    this.limits = limits;
    this.advice = requireNonNull(advice);
  }

  /**
   * Starts a rule on counters as {@link CounterSelection#named} spells them. Until it is given a
   * limit, it reports that it has none.
   */
  public static CounterRule of(String name, String... counters) {
    checkArgument(counters.length > 0, "the rule %s needs a counter", name);
    return new CounterRule(name, ImmutableList.copyOf(counters), ImmutableList.of(), "");
  }

  /**
   * Returns this rule with one more limit: at most {@code count} in each {@code window}. A short
   * interval is never scaled up to the window: it breaches the limit only if it alone holds more
   * than {@code count}. A longer one is averaged.
   */
  public CounterRule over(long count, Duration window, Severity severity) {
    checkArgument(count >= 0, "a limit is not negative: %s", count);
    checkArgument(window.toNanos() > 0, "a window is positive: %s", window);
    RateLimit limit = new RateLimit(count, window, requireNonNull(severity));
    return new CounterRule(
        name, names, ImmutableList.<RateLimit>builder().addAll(limits).add(limit).build(), advice);
  }

  /** Returns this rule with a limit that any rise breaches. */
  public CounterRule anyIncrease(Severity severity) {
    return over(0, Duration.ofNanos(1), severity);
  }

  CounterRule withoutLimits() {
    return new CounterRule(name, names, ImmutableList.of(), advice);
  }

  /** Returns this rule with what its findings say to check next. */
  public CounterRule advice(String advice) {
    return new CounterRule(name, names, limits, advice);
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
    Optional<CounterDelta> delta = inspection.evidence().delta();
    if (delta.isEmpty()) {
      return List.of(Finding.skipped(name, Words.NEEDS_INTERVAL));
    }
    List<Finding> findings = new ArrayList<>();
    List<PortId> without = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      Optional<PortDelta> moved = delta.get().port(port.id());
      List<CounterChange> changes = moved.map(each -> watched(each.changes())).orElse(List.of());
      if (changes.isEmpty()) {
        without.add(port.id());
      }
      for (CounterChange change : changes) {
        if (!inspection.repeatsItsParent(port.id(), change.info())) {
          judge(change, moved.orElseThrow().elapsed())
              .ifPresent(finding -> findings.add(finding.portId(port.id()).build()));
        }
      }
    }
    // mlx5 in switchdev mode and cxgb4 count for the device. Where the ports count too, as on mlx4,
    // the device's sum would only repeat them.
    for (DeviceDelta device : delta.get().devices()) {
      List<CounterChange> changes = watched(device.changes());
      if (changes.isEmpty()) {
        continue;
      }
      List<PortId> ports =
          inspection.ports().stream()
              .map(RdmaPort::id)
              .filter(id -> id.device().equals(device.name()))
              .toList();
      if (!ports.isEmpty() && without.containsAll(ports)) {
        without.removeAll(ports);
        for (CounterChange change : changes) {
          judge(change, delta.get().elapsed())
              .ifPresent(finding -> findings.add(finding.device(device.name()).build()));
        }
      }
    }
    if (!without.isEmpty()) {
      findings.add(Finding.skipped(name, Words.noCounterOn(without)));
    }
    return findings;
  }

  private List<CounterChange> watched(List<CounterChange> changes) {
    Set<CounterInfo> wanted =
        new HashSet<>(selection.select(Lists.transform(changes, CounterChange::info)));
    return changes.stream()
        .filter(each -> wanted.contains(each.info()))
        .filter(each -> each.change().kind() != Change.Kind.NOT_A_COUNTER)
        .filter(
            each ->
                !each.counter().reading().reason().equals(Optional.of(Reading.Reason.UNSUPPORTED)))
        .toList();
  }

  private Optional<Finding.Builder> judge(CounterChange each, Duration elapsed) {
    String counter = Words.counter(each.info());
    Change change = each.change();
    if (change.minimumIncrease().isEmpty()) {
      return Optional.of(
          Finding.builder(name, Severity.UNKNOWN, counter + " " + whyUnknown(each))
              .advice(Words.UNREAD_ADVICE));
    }
    BigInteger rise = change.minimumIncrease().get();
    boolean saturated = change.kind() == Change.Kind.SATURATED;
    String value = (saturated ? "at least " : "") + rise + " in " + Words.time(elapsed);
    Optional<RateLimit> breached =
        limits.stream()
            .filter(limit -> limit.isBreached(rise, elapsed))
            .max(Comparator.comparing(RateLimit::severity));
    if (breached.isPresent()) {
      Finding.Builder finding =
          Finding.builder(
                  name,
                  breached.get().severity(),
                  counter + " rose by " + value + "; the limit is " + breached.get())
              .value(value)
              .limit(breached.get().toString());
      return Optional.of(advice.isEmpty() ? finding : finding.advice(advice));
    } else if (saturated) {
      return Optional.of(Finding.builder(name, Severity.SKIPPED, counter + " is saturated"));
    }
    return limits.stream()
        .filter(limit -> limit.isOnCourse(rise, elapsed))
        .findFirst()
        .map(
            limit ->
                Finding.builder(
                        name,
                        Severity.NOTE,
                        counter
                            + " rose by "
                            + value
                            + ", too short a time to hold against "
                            + limit)
                    .value(value)
                    .limit(limit.toString())
                    .advice("check again over " + Words.time(limit.window())));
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
    return name + names + limits;
  }
}
