package io.rdmamap.watch;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.health.Verdict;
import io.rdmamap.internal.call.PushSource;
import io.rdmamap.placement.Rails;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a host's verdict up to date, on the caller's scheduler.
 *
 * <pre>{@code
 * HealthMonitor monitor =
 *     HealthMonitor.builder(host).start(scheduler, status -> log(status.report()));
 * }</pre>
 *
 * <p>It looks at the host every few seconds, and as soon as its own {@link RdmaWatcher} sees a
 * change. Each look is judged against the one before, and with a {@link LinkHistory}. A fault
 * counts at once, and stays in the report until it has been away for the {@linkplain
 * Builder#quietTime quiet time}. Only the faults that it finds at its start are over at once, so
 * that a host which is still booting need not wait.
 *
 * <p>If the looks stop, {@link #status()} turns {@code UNKNOWN}, which takes no thread. The
 * listeners hear of it once the scheduler has one free. Give the host a {@link Deadline}, so that a
 * hung adapter is a finding about that adapter and stops nothing.
 *
 * <p>Listeners are called on the scheduler, one at a time. What they throw goes to the thread's
 * handler of uncaught exceptions, and the monitor goes on. Thread-safe. It starts no thread, and
 * holds no file open between looks.
 */
public final class HealthMonitor implements AutoCloseable {
  private static final Duration LONGEST = Duration.ofDays(365);

  /**
   * What a monitor knows at one moment. If it cannot see the host, the report has a finding of the
   * rule {@code no-look}, there are no rails or devices, and the evidence has the cause.
   *
   * @param report the last look's findings, and those that are held for the quiet time
   * @param rails those of the last look, which also has the devices: {@link Rails#inventory()}
   * @param evidence what the last look read, with the {@link LinkHistory} as an input
   */
  public record Status(HealthReport report, Rails rails, Evidence evidence) {
    /** Returns the report's verdict. */
    public Verdict verdict() {
      return report.verdict();
    }

    /** Returns whether the last look succeeded and is recent, so that the rails are the host's. */
    public boolean seesHost() {
      return evidence.counters().isPresent();
    }

    /** Returns whether the host can take work: nothing fails it, and nothing is unknown. */
    public boolean isReady() {
      return verdict() != Verdict.FAILED && report.isConclusive();
    }
  }

  private final ScheduledExecutorService scheduler;
  private final Duration interval;
  private final Duration staleAfter;
  private final Consumer<Status> onVerdict;
  private final Consumer<Status> onUpdate;
  private final RdmaWatcher.Builder watching;
  private final Looks looks;
  private final Job look;
  private final Job tell;

  /** Held for the whole of a look. */
  private final Object looking = new Object();

  private volatile @Nullable RdmaWatcher watcher;
  private volatile List<ScheduledFuture<?>> timers = List.of();
  private volatile boolean closed;

  /** What the listeners last heard. Only {@code tell} uses it. */
  private @Nullable Status told;

  private HealthMonitor(
      Builder settings, ScheduledExecutorService scheduler, Consumer<Status> onVerdict) {
    this.scheduler = requireNonNull(scheduler);
    this.onVerdict = requireNonNull(onVerdict);
    this.onUpdate = settings.onUpdate;
    this.interval = settings.interval;
    // A look may wait for a deadline three times: for the inventory, the counters and the probes.
    Duration limit = settings.host.deadline().map(Deadline::limit).orElse(Duration.ZERO);
    this.staleAfter =
        requireNonNullElseGet(settings.staleAfter, () -> interval.plus(limit).multipliedBy(3));
    this.watching = RdmaWatcher.builder(settings.host);
    if (settings.pushes != null) {
      watching.pushes(settings.pushes);
    }
    this.looks =
        new Looks(
            settings.host,
            requireNonNullElseGet(settings.policy, HealthPolicy::installed),
            settings.history,
            settings.memory,
            settings.quietTime,
            staleAfter);
    this.look = new Job(this::look);
    this.tell = new Job(this::tell);
  }

  /** Starts a monitor of the devices and ports that the host's filter keeps. */
  public static Builder builder(RdmaHost host) {
    return new Builder(requireNonNull(host));
  }

  /** Returns what is known now. It reads nothing, and never waits. */
  public Status status() {
    return looks.status();
  }

  /** Returns the report of {@link #status()}. */
  public HealthReport report() {
    return status().report();
  }

  /** Returns the rails of {@link #status()}. */
  public Rails rails() {
    return status().rails();
  }

  /**
   * Looks at the host now, on this thread, and returns the new status. It first waits for a look
   * that has begun. A monitor that is closed looks no more.
   */
  public Status look() {
    synchronized (looking) {
      if (!closed) {
        try {
          watch();
          looks.take();
        } finally {
          planNext();
        }
      }
      return status();
    }
  }

  /** The watcher comes first, so that nothing falls between it and the look. */
  private void watch() {
    try {
      if (watcher == null) {
        watcher = watching.start(scheduler, new Waker());
      }
    } catch (RdmaException unlistable) {
      // The look names the cause, and the next one tries again.
    }
  }

  private void planNext() {
    timers.forEach(timer -> timer.cancel(false));
    try {
      timers =
          List.of(
              scheduler.schedule(look::request, interval.toNanos(), NANOSECONDS),
              scheduler.schedule(tell::request, staleAfter.toNanos(), NANOSECONDS));
    } catch (RejectedExecutionException shutDown) {
      closed = true;
    }
    tell.request();
    if (closed) {
      close(); // It may have been closed in the midst of this look.
    }
  }

  private void tell() {
    Status before = told;
    Status now = status();
    told = now;
    if (before == null || before.verdict() != now.verdict()) {
      safely(() -> onVerdict.accept(now));
    }
    if (before == null || !outline(before).equals(outline(now))) {
      safely(() -> onUpdate.accept(now));
    }
  }

  /** Leaves out the findings' words, which have figures that differ at every look. */
  private static List<?> outline(Status status) {
    Rails rails = status.rails();
    return List.of(
        HeldFindings.keys(status.report()),
        rails.uses(),
        rails.lost(),
        rails.inventory().devices());
  }

  /** A scheduler would keep what a task throws to itself. */
  private void safely(Runnable step) {
    try {
      if (!closed) {
        step.run();
      }
    } catch (Throwable failure) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }
  }

  /**
   * Stops the looks and the calls, and leaves the scheduler running. It does not wait for one that
   * has begun. A listener may call it.
   */
  @Override
  public void close() {
    closed = true;
    timers.forEach(timer -> timer.cancel(false));
    RdmaWatcher started = watcher;
    if (started != null) {
      started.close();
    }
  }

  /** Work that takes one thread at most. Requests that come before it begins are one request. */
  private final class Job {
    private final AtomicInteger requests = new AtomicInteger();
    private final Runnable work;

    Job(Runnable work) {
      this.work = work;
    }

    void request() {
      if (!closed && requests.getAndIncrement() == 0) {
        submit();
      }
    }

    private void submit() {
      try {
        scheduler.execute(this::run);
      } catch (RejectedExecutionException shutDown) {
        close();
      }
    }

    /** Requests that came meanwhile go behind the scheduler's other tasks. */
    private void run() {
      int served = requests.get();
      try {
        safely(work);
      } finally {
        if (requests.addAndGet(-served) > 0) {
          submit();
        }
      }
    }
  }

  private final class Waker implements InventoryListener {
    @Override
    public void onChange(InventoryChange change) {
      look.request();
    }

    @Override
    public void onProblems(List<Problem> problems) {
      look.request();
    }
  }

  /** Sets up a {@link HealthMonitor}. No time may be over a year. Not thread-safe. */
  public static final class Builder {
    private final RdmaHost host;
    private @Nullable HealthPolicy policy;
    private Duration interval = Duration.ofSeconds(5);
    private Duration quietTime = Duration.ofMinutes(1);
    private Duration memory = Duration.ofHours(1);
    private @Nullable Duration staleAfter;
    private LinkHistory history = LinkHistory.empty();
    private @Nullable PushSource pushes;
    private Consumer<Status> onUpdate = status -> {};

    private Builder(RdmaHost host) {
      this.host = host;
    }

    /** Sets the rules and what is expected. The default is {@link HealthPolicy#installed()}. */
    public Builder policy(HealthPolicy policy) {
      this.policy = requireNonNull(policy);
      return this;
    }

    /** Sets the pause between looks while the watcher sees no change. The default is 5 seconds. */
    public Builder interval(Duration interval) {
      this.interval = check("interval", interval, 1);
      return this;
    }

    /** Sets how long a fault must stay away before it counts no more. The default is a minute. */
    public Builder quietTime(Duration time) {
      this.quietTime = check("quiet time", time, 0);
      return this;
    }

    /** Sets how long a link that has flapped stays {@code DEGRADED}. The default is an hour. */
    public Builder remember(Duration time) {
      this.memory = check("time to remember a flap", time, 0);
      return this;
    }

    /**
     * Sets how long after the last look the verdict turns {@code UNKNOWN}. The default is three
     * intervals, plus three times the limit of the host's deadline.
     */
    public Builder staleAfter(Duration time) {
      this.staleAfter = check("time until a look is stale", time, 1);
      return this;
    }

    /** Goes on from an earlier monitor's history, which is in {@link Status#evidence()}. */
    public Builder history(LinkHistory history) {
      this.history = requireNonNull(history);
      return this;
    }

    /** Also wakes on these pushes; see {@link RdmaWatcher.Builder#pushes}. */
    @SuppressWarnings("exports") // Callers only pass on what KernelPushes gave them.
    public Builder pushes(PushSource source) {
      this.pushes = requireNonNull(source);
      return this;
    }

    /**
     * Sets a listener that hears more than the verdict: the first status, and then each that
     * differs in its devices, in its rails, or in which rules object to which ports.
     */
    public Builder onUpdate(Consumer<Status> listener) {
      this.onUpdate = requireNonNull(listener);
      return this;
    }

    private static Duration check(String what, Duration time, int leastMillis) {
      checkArgument(
          time.compareTo(Duration.ofMillis(leastMillis)) >= 0 && time.compareTo(LONGEST) <= 0,
          "a monitor's %s must be from %s ms to a year, not %s",
          what,
          leastMillis,
          time);
      return time;
    }

    /** As {@link #start(ScheduledExecutorService, Consumer)}, with no listener of the verdict. */
    public HealthMonitor start(ScheduledExecutorService scheduler) {
      return start(scheduler, status -> {});
    }

    /**
     * Takes the first look on this thread, and the others on the scheduler. A host that cannot be
     * read is {@code UNKNOWN}, and no exception. The caller closes the monitor, before shutting the
     * scheduler down.
     *
     * @param onVerdict hears the first status, and then each that has another verdict
     * @throws IllegalArgumentException if a look would be stale before the next one is due
     * @throws RejectedExecutionException if the scheduler is shut down
     */
    public HealthMonitor start(ScheduledExecutorService scheduler, Consumer<Status> onVerdict) {
      checkArgument(
          staleAfter == null || staleAfter.compareTo(interval) > 0,
          "a look cannot be stale after %s if the interval is %s",
          staleAfter,
          interval);
      HealthMonitor monitor = new HealthMonitor(this, scheduler, onVerdict);
      try {
        monitor.look();
        return monitor;
      } catch (RuntimeException | Error e) {
        monitor.close();
        throw e;
      }
    }
  }
}
