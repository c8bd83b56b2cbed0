package io.rdmamap.internal.cable;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.call.Supervisor;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads module memory, and keeps what a slow source gave for a while. A real read crosses an I2C
 * bus under the kernel's network configuration lock. Thread-safe.
 */
public final class KeptModules {
  /** Keeps nothing. */
  public static final KeptModules NONE = new KeptModules(Duration.ZERO, null);

  private static final String PLACE = "module:";

  /** The memory, or the failure to read it. */
  private record Kept(Object stamp, long nanos, Supplier<ModuleMemory> answer) {}

  private final long maxAgeNanos;
  private final @Nullable Executor background;
  private final Map<String, Kept> kept = new ConcurrentHashMap<>();

  /** When each read in the background was asked for. */
  private final Map<String, Long> pending = new ConcurrentHashMap<>();

  /**
   * Starts with nothing kept.
   *
   * @param background if given, reads of a slow source run there and nobody waits for them
   */
  public KeptModules(Duration maxAge, @Nullable Executor background) {
    this.maxAgeNanos = maxAge.toNanos();
    this.background = background;
  }

  /**
   * Starts to read the modules of these netdevs, and returns the way to get each.
   *
   * @param stamps for each netdev, a value that changes when its module may have
   */
  Function<String, ModuleMemory> read(
      Map<String, Object> stamps, CableSource source, Supervisor supervisor, Ticker ticker) {
    long now = ticker.read();
    Map<String, Supplier<ModuleMemory>> known = new HashMap<>();
    Map<String, Supplier<ModuleMemory>> due = new LinkedHashMap<>();
    stamps.forEach(
        (netdev, stamp) -> {
          Kept last = kept.get(netdev);
          Supplier<ModuleMemory> read = () -> keep(netdev, stamp, now, source).get();
          boolean same = source.isSlow() && last != null && last.stamp().equals(stamp);
          if (same && now - requireNonNull(last).nanos() < maxAgeNanos) {
            known.put(netdev, last.answer());
          } else if (background != null && source.isSlow()) {
            start(netdev, () -> keep(netdev, stamp, now, source), now);
            known.put(netdev, meanwhile(netdev, stamp, now));
          } else {
            due.put(PLACE + netdev, read);
          }
        });
    Function<String, ModuleMemory> answers = supervisor.lookUpEach(due);
    return netdev -> known.getOrDefault(netdev, () -> answers.apply(PLACE + netdev)).get();
  }

  private void start(String netdev, Runnable read, long now) {
    if (pending.putIfAbsent(netdev, now) == null) {
      try {
        requireNonNull(background)
            .execute(
                () -> {
                  try {
                    read.run();
                  } finally {
                    pending.remove(netdev);
                  }
                });
      } catch (RejectedExecutionException e) {
        pending.remove(netdev);
      }
    }
  }

  /** The last answer stands while its successor is read, but not for ever. */
  private Supplier<ModuleMemory> meanwhile(String netdev, Object stamp, long now) {
    Kept last = kept.get(netdev);
    if (now - pending.getOrDefault(netdev, now) > maxAgeNanos) {
      return failing(new RdmaException(Problem.Kind.TIMED_OUT, "the module does not answer", null));
    }
    return last != null && last.stamp().equals(stamp)
        ? last.answer()
        : failing(
            new RdmaException(Problem.Kind.UNSUPPORTED, "the module is still being read", null));
  }

  private Supplier<ModuleMemory> keep(String netdev, Object stamp, long now, CableSource source) {
    Supplier<ModuleMemory> answer;
    try (CableSource open = source.open()) {
      ModuleMemory memory = CableSurvey.call(PLACE + netdev, () -> open.module(netdev));
      answer = () -> memory;
    } catch (RdmaException e) {
      answer = failing(e);
    }
    if (source.isSlow() && maxAgeNanos > 0) {
      kept.put(netdev, new Kept(stamp, now, answer));
    }
    return answer;
  }

  private static Supplier<ModuleMemory> failing(RdmaException e) {
    return () -> {
      throw e;
    };
  }
}
