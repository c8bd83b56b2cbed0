package io.rdmamap.watch;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.health.Words;
import io.rdmamap.watch.HealthMonitor.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a monitor's looks, one at a time, and tells any thread what they amount to. */
final class Looks {
  private record Latest(Status status, long nanos) {}

  private final RdmaHost host;
  private final HealthPolicy policy;
  private final Duration memory;
  private final Duration staleAfter;
  private final HeldFindings held;
  private final Status stale;

  /** The history's time is this plus the ticker, so that setting the clock does not disturb it. */
  private final Instant origin;

  private LinkHistory history;
  private @Nullable Evidence previous;
  private volatile @Nullable Latest latest;

  Looks(
      RdmaHost host,
      HealthPolicy policy,
      LinkHistory history,
      Duration memory,
      Duration quietTime,
      Duration staleAfter) {
    this.host = host;
    this.policy = policy;
    this.history = history;
    this.memory = memory;
    this.staleAfter = staleAfter;
    this.held = new HeldFindings(quietTime);
    this.stale =
        blind(
            Problem.Kind.TIMED_OUT,
            "no look at the host has ended for " + Words.time(staleAfter),
            "look for a hung adapter in the kernel log, and for a task that blocks the scheduler");
    Stream<Instant> seen = history.links().stream().flatMap(link -> link.lastSeen().stream());
    this.origin =
        Stream.concat(seen, Stream.of(Instant.now()))
            .max(Comparator.naturalOrder())
            .orElseThrow()
            .minusNanos(host.ticker().read());
  }

  Status status() {
    Latest last = latest;
    return last == null || isStale(last, host.ticker().read()) ? stale : last.status;
  }

  private boolean isStale(Latest last, long now) {
    return Duration.ofNanos(now - last.nanos).compareTo(staleAfter) >= 0;
  }

  void take() {
    Status seen = see();
    long now = host.ticker().read();
    Latest last = latest;
    if (last != null && isStale(last, now)) {
      // Nobody saw the faults stay away meanwhile, so their quiet time starts again.
      held.renew();
      held.add(stale.report(), now);
    }
    HealthReport report = held.add(seen.report(), now);
    latest = new Latest(new Status(report, seen.rails(), seen.evidence()), now);
  }

  private Status see() {
    try {
      Evidence fresh = policy.gather(host);
      Evidence evidence = previous == null ? fresh : fresh.since(previous);
      previous = fresh;
      history = history.after(evidence, origin.plusNanos(host.ticker().read()), memory);
      evidence = evidence.with(LinkHistory.class, history);
      return new Status(
          judge(evidence, fresh.with(LinkHistory.class, history)),
          policy.rails(evidence),
          evidence);
    } catch (RuntimeException e) {
      return blind(
          Failures.kindOf(e),
          "cannot look at the host: " + Failures.describe(e),
          "check that the root still holds a sysfs, and that this process may read it");
    }
  }

  /** A device that has just come has its first look, and lacks an earlier one by no fault. */
  private HealthReport judge(Evidence since, Evidence alone) {
    HealthReport report = policy.judge(since);
    Inventory now = since.inventory();
    Inventory before = since.earlier().orElse(since).inventory();
    Predicate<Finding> doubtsNewcomer =
        finding ->
            finding.severity() == Severity.UNKNOWN
                && finding
                    .device()
                    .filter(name -> before.device(name).isEmpty() && now.device(name).isPresent())
                    .isPresent();
    if (report.findings().stream().noneMatch(doubtsNewcomer)) {
      return report;
    }
    Stream<Finding> findings =
        Stream.concat(
            report.findings().stream().filter(doubtsNewcomer.negate()),
            policy.judge(alone).findings().stream().filter(doubtsNewcomer));
    return HealthReport.of(findings.toList(), report.portIds());
  }

  private Status blind(Problem.Kind kind, String why, String advice) {
    Problem problem =
        Problem.of(kind, "/sys/class/infiniband", why).withAspect(Problem.Aspect.DEVICE);
    Evidence evidence =
        Evidence.of(Inventory.of(List.of(), List.of(problem))).with(LinkHistory.class, history);
    Finding finding = Finding.builder("no-look", Severity.UNKNOWN, why).advice(advice).build();
    return new Status(
        HealthReport.of(List.of(finding), List.of()), policy.rails(evidence), evidence);
  }
}
