package io.rdmamap.testkit.internal.time;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.math.LongMath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Runs tasks by a simulated clock, on the thread that moves the clock. */
public final class FakeScheduler extends AbstractExecutorService
    implements ScheduledExecutorService {
  private final Object lock;
  private final FakeClock clock;
  private final Queue<Task<?>> tasks =
      new PriorityQueue<>(
          Comparator.<Task<?>>comparingLong(task -> task.due).thenComparingLong(t -> t.order));
  private long scheduled;
  private volatile boolean shutDown;

  public FakeScheduler(Object lock, FakeClock clock) {
    this.lock = lock;
    this.clock = clock;
  }

  /** Moves the clock on, stopping at each task that falls due. Tasks run without the lock. */
  public void advance(Duration time) {
    checkArgument(!time.isNegative(), "a monotonic clock cannot go back by %s", time.negated());
    long left = time.toNanos();
    while (true) {
      Task<?> next;
      synchronized (lock) {
        next = tasks.peek();
        long wait = next == null ? 0 : Math.max(0, next.getDelay(NANOSECONDS));
        if (next == null || wait > left) {
          clock.advance(Duration.ofNanos(left));
          return;
        }
        tasks.remove();
        left -= wait;
        clock.advance(Duration.ofNanos(wait));
      }
      next.run();
    }
  }

  private <V> Task<V> add(Task<V> task, long delayNanos) {
    synchronized (lock) {
      if (shutDown) {
        throw new RejectedExecutionException("the simulated host's scheduler is shut down");
      }
      task.due = LongMath.saturatedAdd(clock.read(), Math.max(0, delayNanos));
      task.order = scheduled++;
      tasks.add(task);
      return task;
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // As a ScheduledThreadPoolExecutor does.
  public void execute(Runnable command) {
    schedule(command, 0, NANOSECONDS);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
    return schedule(Executors.callable(command), delay, unit);
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
    return add(new Task<>(callable, 0), unit.toNanos(delay));
  }

  /** Tasks take no simulated time, so a rate and a delay are the same. */
  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable command, long first, long period, TimeUnit unit) {
    return scheduleWithFixedDelay(command, first, period, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable command, long first, long delay, TimeUnit unit) {
    checkArgument(delay > 0, "a period is positive: %s", delay);
    return add(new Task<>(Executors.callable(command), unit.toNanos(delay)), unit.toNanos(first));
  }

  @Override
  public void shutdown() {
    shutdownNow().forEach(task -> ((Task<?>) task).cancel(false));
  }

  @Override
  public List<Runnable> shutdownNow() {
    synchronized (lock) {
      shutDown = true;
      List<Runnable> dropped = new ArrayList<>(tasks);
      tasks.clear();
      return dropped;
    }
  }

  @Override
  public boolean isShutdown() {
    return shutDown;
  }

  @Override
  public boolean isTerminated() {
    return shutDown;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return shutDown;
  }

  private final class Task<V> extends FutureTask<V> implements ScheduledFuture<V> {
    private final long period;
    long due;
    long order;

    Task(Callable<V> work, long period) {
      super(work);
      this.period = period;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is this task.
    public void run() {
      if (period == 0) {
        super.run();
      } else if (runAndReset() && !shutDown) {
        add(this, period);
      }
    }

    @Override
    public long getDelay(TimeUnit unit) {
      synchronized (lock) {
        return unit.convert(due - clock.read(), NANOSECONDS);
      }
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
    }
  }
}
