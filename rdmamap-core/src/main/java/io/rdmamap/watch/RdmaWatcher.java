package io.rdmamap.watch;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.call.PushSource;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a listener of a host's changes, on the caller's scheduler.
 *
 * <pre>{@code
 * RdmaWatcher watcher = RdmaWatcher.builder(host).start(scheduler, change -> log(change));
 * }</pre>
 *
 * <p>A turn lists the devices and reads each port's state. At most once in 4 seconds it also reads
 * each active port's count of lost links, which shows a flap. A device is read in full when one of
 * these differs, when a push concerns it, and at every {@linkplain Builder#rereadEvery reread}.
 *
 * <p>Applied in order to an earlier {@link #inventory()}, the changes give the present one's
 * devices, ports, states, rates and GIDs; see {@link InventoryChange#between}. So what could not be
 * read at first is reported when it can be.
 *
 * <p>What cannot be read keeps its last value, so it is no change, and a change that happened
 * meanwhile is reported once it can be read. Give the host a {@link io.rdmamap.Deadline}, or else
 * an adapter that hangs holds up the turn and a thread of the scheduler.
 *
 * <p>Thread-safe. It starts no thread, and holds no file open between turns.
 */
public final class RdmaWatcher implements AutoCloseable {
  private static final Duration BETWEEN_LOSS_COUNTS = Duration.ofSeconds(4);
  private static final Duration FOLLOW_UP = Duration.ofMillis(500);
  private static final Duration LONGEST = Duration.ofDays(365);

  private final ScheduledExecutorService scheduler;
  private final InventoryListener listener;
  private final Tracker tracker;

  /** What {@link #close} has to stop. */
  private final Queue<Runnable> toStop = new ConcurrentLinkedQueue<>();

  private final AtomicBoolean followUpIsDue = new AtomicBoolean();
  private final Object agendaLock = new Object();

  /** Guarded by {@code agendaLock}, as is {@code busy}. */
  private @Nullable Agenda agenda;

  /** Whether a thread is taking turns, or is about to. Only that thread uses the tracker. */
  private boolean busy = true;

  private Set<?> reported = Set.of();
  private volatile @Nullable Problem pushProblem;
  private volatile Inventory inventory = Inventory.of(List.of(), List.of());
  private volatile boolean closed;

  private RdmaWatcher(
      RdmaHost host, ScheduledExecutorService scheduler, InventoryListener listener) {
    this.scheduler = requireNonNull(scheduler);
    this.listener = requireNonNull(listener);
    this.tracker = new Tracker(host);
  }

  /**
   * Starts a watcher of the devices and ports that the host's filter keeps. A filter by rate
   * chooses its ports once, by name, at the start.
   */
  public static Builder builder(RdmaHost host) {
    return new Builder(requireNonNull(host));
  }

  /**
   * Returns the host as last seen, without reading anything. Its problems are those of the present;
   * a state, rate, GID or other watched value that they hide is the last that could be read.
   */
  public Inventory inventory() {
    return inventory;
  }

  /**
   * Stops the turns and the pushes, and leaves the scheduler running. It does not wait for a read
   * or a call of the listener that has begun. The listener may call it.
   */
  @Override
  public void close() {
    closed = true;
    for (Runnable stop = toStop.poll(); stop != null; stop = toStop.poll()) {
      stop.run();
    }
  }

  private void start(Builder settings) {
    // Pushes come first, so that nothing falls between them and the first look.
    if (settings.pushes != null) {
      Pushes pushes = new Pushes();
      try {
        toStop.add(settings.pushes.subscribe(pushes)::close);
      } catch (RdmaException e) {
        pushes.failed(e);
      }
    }
    tracker.start();
    publish(null);
    long turnsPerCount =
        LongMath.divide(
            BETWEEN_LOSS_COUNTS.toNanos(), settings.interval.toNanos(), RoundingMode.CEILING);
    AtomicLong turns = new AtomicLong();
    repeat(
        settings.interval,
        next -> {
          next.states = true;
          next.losses |= turns.incrementAndGet() % turnsPerCount == 0;
        });
    repeat(settings.reread, next -> next.everything = true);
    scheduler.execute(
        () -> {
          deliver(List.of());
          takeTurns();
        });
  }

  private void repeat(Duration period, Consumer<Agenda> work) {
    ScheduledFuture<?> task =
        scheduler.scheduleWithFixedDelay(
            () -> doNow(work), period.toNanos(), period.toNanos(), NANOSECONDS);
    toStop.add(() -> task.cancel(false));
  }

  /** Adds work to the next turn, and returns whether the caller must see to it that it is taken. */
  private boolean request(Consumer<Agenda> work) {
    synchronized (agendaLock) {
      agenda = agenda != null ? agenda : new Agenda();
      work.accept(agenda);
      boolean wasIdle = !busy;
      busy = true;
      return wasIdle;
    }
  }

  private void doNow(Consumer<Agenda> work) {
    if (request(work)) {
      takeTurns();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A turn throws nothing, and is idle once closed.
  private void schedule(Runnable task, Duration delay) {
    try {
      scheduler.schedule(task, delay.toNanos(), NANOSECONDS);
    } catch (RejectedExecutionException shutDown) {
      close();
    }
  }

  /** Takes one turn. Work that came meanwhile goes behind the scheduler's other tasks. */
  private void takeTurns() {
    Agenda work;
    synchronized (agendaLock) {
      work = agenda;
      agenda = null;
    }
    if (work != null) {
      safely(() -> turn(work));
    }
    boolean more;
    synchronized (agendaLock) {
      busy = agenda != null;
      more = busy && !closed;
    }
    if (more) {
      schedule(this::takeTurns, Duration.ZERO);
    }
  }

  private void turn(Agenda work) {
    List<InventoryChange> changes = List.of();
    Problem blindness = null;
    try {
      changes = tracker.turn(work);
    } catch (RdmaException e) {
      blindness = Problem.of(e.kind(), "/sys/class/infiniband", String.valueOf(e.getMessage()));
    }
    publish(blindness);
    if (tracker.isUnsettled() && !followUpIsDue.getAndSet(true)) {
      schedule(this::followUp, FOLLOW_UP);
    }
    deliver(changes);
  }

  private void followUp() {
    followUpIsDue.set(false);
    doNow(next -> next.followUp = true);
  }

  private void publish(@Nullable Problem blindness) {
    List<Problem> problems = new ArrayList<>(tracker.problems());
    Stream.of(blindness, pushProblem).filter(Objects::nonNull).forEach(problems::add);
    inventory = Inventory.of(tracker.devices(), problems);
  }

  private void deliver(List<InventoryChange> changes) {
    for (InventoryChange change : changes) {
      safely(() -> listener.onChange(change));
    }
    ImmutableList<Problem> problems = inventory.problems();
    Set<?> causes = WatchedDevice.causes(problems);
    if (!causes.equals(reported)) {
      reported = causes;
      safely(() -> listener.onProblems(problems));
    }
  }

  /** A scheduler would drop a task that throws, and say nothing. */
  private void safely(Runnable step) {
    try {
      if (!closed) {
        step.run();
      }
    } catch (Throwable failure) {
      try {
        listener.onFailure(failure);
      } catch (Throwable again) {
        // Nobody is left to tell.
      }
    }
  }

  private final class Pushes implements PushSource.Receiver {
    @Override
    public void device(String name) {
      doSoon(next -> next.add(next.devices, name));
    }

    @Override
    public void netdev(String name) {
      doSoon(next -> next.add(next.netdevs, name));
    }

    @Override
    public void overflow() {
      doSoon(next -> next.everything = true);
    }

    @Override
    public void failed(RdmaException cause) {
      pushProblem = Problem.of(cause.kind(), "pushes", cause.getMessage() + "; polling alone");
      doSoon(next -> {});
    }

    private void doSoon(Consumer<Agenda> work) {
      if (!closed && request(work)) {
        schedule(RdmaWatcher.this::takeTurns, Duration.ZERO);
      }
    }
  }

  /** Sets up an {@link RdmaWatcher}. Not thread-safe. */
  public static final class Builder {
    private final RdmaHost host;
    private Duration interval = Duration.ofSeconds(1);
    private Duration reread = Duration.ofMinutes(10);
    private @Nullable PushSource pushes;

    private Builder(RdmaHost host) {
      this.host = host;
    }

    /** Sets the pause between turns, from a millisecond to a year. The default is a second. */
    public Builder interval(Duration interval) {
      this.interval = checkPeriod(interval);
      return this;
    }

    /**
     * Sets how often every device is read in full, at the cost of an inventory. The default is 10
     * minutes. This finds what changed with no push and no change of state, such as a LID.
     */
    public Builder rereadEvery(Duration period) {
      this.reread = checkPeriod(period);
      return this;
    }

    /**
     * Also wakes on these pushes, such as the netlink module's {@code KernelPushes.of(host)}. If
     * they cannot be had or they stop, that is one of the problems, and the turns go on.
     */
    @SuppressWarnings("exports") // Callers only pass on what KernelPushes gave them.
    public Builder pushes(PushSource source) {
      this.pushes = requireNonNull(source);
      return this;
    }

    private static Duration checkPeriod(Duration period) {
      checkArgument(
          period.compareTo(Duration.ofMillis(1)) >= 0 && period.compareTo(LONGEST) <= 0,
          "a watcher's period must be from a millisecond to a year, not %s",
          period);
      return period;
    }

    /**
     * Reads the inventory on this thread, and reports every change from then on. The caller closes
     * the watcher, before shutting the scheduler down.
     *
     * @throws RdmaException if the devices cannot be listed
     * @throws RejectedExecutionException if the scheduler is shut down
     */
    public RdmaWatcher start(ScheduledExecutorService scheduler, InventoryListener listener) {
      RdmaWatcher watcher = new RdmaWatcher(host, scheduler, listener);
      try {
        watcher.start(this);
        return watcher;
      } catch (RuntimeException | Error e) {
        watcher.close();
        throw e;
      }
    }
  }
}
