package io.rdmamap;

import static com.google.common.base.Preconditions.checkArgument;
import static java.math.RoundingMode.CEILING;
import static java.util.Objects.requireNonNull;

import com.google.common.math.IntMath;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.deadline.Round;
import io.rdmamap.internal.deadline.Timekeeper;
import io.rdmamap.internal.fs.Sysfs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * How long to wait for hardware, and whose threads to risk on it. A sick adapter's firmware
 * commands block for a minute or more, and such a read can be neither interrupted nor killed.
 *
 * <pre>{@code
 * RdmaHost host = RdmaDevices.host().withDeadline(Duration.ofSeconds(2));
 * }</pre>
 *
 * <p>Such a host reads its devices side by side for an inventory, counters, samples, a P_Key table
 * and evidence. A device that misses the limit keeps its name and ports, has no values, and gets a
 * problem of the kind {@code TIMED_OUT} and the aspect {@code DEVICE}. It is not asked or waited
 * for again until that read has returned, so it holds one thread for each call that was in progress
 * when it stuck.
 *
 * <p>Every other look-up is bounded too: GPUs, netdevs, settings, lanes, connections, QoS and a
 * capture. There a device, a netdev's driver or a single other file that hangs costs only its own
 * values, and is a {@code TIMED_OUT} problem. Several that hang cost about one limit together.
 *
 * <p>Size alone makes no host late. A device's limit starts when it gets a thread, and a look-up
 * goes on for as long as its reads are answered within 20 ms each. Time in which the process was
 * stopped or frozen does not count. With over 16 devices, time in which the reads only want a CPU
 * does not count either, for up to 8 limits.
 *
 * <p>{@link RdmaHost#withDeadline} uses daemon threads of its own. To use yours, give a host's
 * builder a deadline from {@link #of}. The executor should add threads as needed, and they should
 * be daemons: {@code Executors.newCachedThreadPool} with a daemon factory does. A call uses up to
 * 16, and more if reads are slow. A device that gets no thread is {@code FAILED} instead of {@code
 * TIMED_OUT}, since it is not to blame, and a look-up that gets none runs on the caller's.
 *
 * <p>A deadline on your own executor remembers what is stuck by itself, so keep one for each
 * machine. Thread-safe. An interrupt does not end a wait, and the thread keeps its interrupt
 * status.
 */
public final class Deadline {
  private static final Duration LONGEST = Duration.ofDays(365);
  private static final int DEVICES_PER_LIMIT = 32;

  /** So that the longest limit still fits a long of nanoseconds. */
  private static final int MOST_TIMES = 256;

  /** Its threads start when needed and end when idle, so that it needs no shutting down. */
  private static final Executor DAEMONS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          2,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          read -> {
            // One that gets stuck must not keep its first caller's thread-locals or class loader.
            Thread thread = new Thread(null, read, "rdmamap-read", 0, false);
            thread.setContextClassLoader(Deadline.class.getClassLoader());
            thread.setDaemon(true);
            return thread;
          });

  private final Duration limit;
  private final Timekeeper keeper;

  private Deadline(Duration limit, Executor executor, Object machine) {
    checkArgument(
        limit.compareTo(Duration.ofMillis(1)) >= 0 && limit.compareTo(LONGEST) <= 0,
        "the time limit must be from a millisecond to a year, not %s",
        limit);
    this.limit = limit;
    this.keeper = new Timekeeper(limit, requireNonNull(executor), machine);
  }

  /**
   * Returns a deadline in real time, whatever a host's ticker says. It never shuts the executor
   * down.
   *
   * @throws IllegalArgumentException if the limit is under a millisecond or over a year
   */
  public static Deadline of(Duration limit, Executor executor) {
    return new Deadline(limit, executor, new Object());
  }

  /** Returns a deadline that shares its threads, and what is stuck, with all others of a root. */
  static Deadline shared(Duration limit, Path root) {
    return new Deadline(limit, DAEMONS, root.toAbsolutePath().normalize());
  }

  /** Returns how long a call waits with no answer. */
  public Duration limit() {
    return limit;
  }

  /**
   * Starts any other read that may hang, and returns the way to wait for it. That gives the read's
   * value, throws what the read threw, or throws an {@link RdmaException} once it has been waited
   * for as long as the limit. It throws that at once while an earlier read of this name is stuck.
   * Time in the look-ups of a host with this deadline does not count, as those are bounded by
   * themselves.
   */
  public <T> Supplier<T> start(String name, Supplier<T> read) {
    Round<T> round = keeper.start(Map.of(name, read));
    return () -> round.get(name);
  }

  /**
   * As {@link #start(String, Supplier)}, for a read that goes through all of a host's devices in
   * turn. It has the limit once for every 32 of them. With more than 32, time in which it only
   * wants a CPU does not count, for up to 8 times as long.
   */
  public <T> Supplier<T> start(RdmaHost host, String name, Supplier<T> read) {
    int times = Math.min(IntMath.divide(deviceCount(host), DEVICES_PER_LIMIT, CEILING), MOST_TIMES);
    Round<T> round = keeper.start(Map.of(name, read), Math.max(1, times));
    return () -> round.get(name);
  }

  private static int deviceCount(RdmaHost host) {
    try {
      return (int)
          Sysfs.at(host.root()).deviceNames().stream()
              .filter(host.filter()::includesDevice)
              .count();
    } catch (RdmaException unlistable) {
      return 0; // The read itself will say so, if it matters.
    }
  }

  /**
   * Runs a read under a host's deadline as {@link #start(RdmaHost, String, Supplier)} does, or here
   * if the host has none.
   */
  public static <T> T within(RdmaHost host, String name, Supplier<T> read) {
    return host.deadline().map(deadline -> deadline.start(host, name, read)).orElse(read).get();
  }

  Timekeeper keeper() {
    return keeper;
  }

  @Override
  public String toString() {
    return "Deadline{" + limit + "}";
  }
}
