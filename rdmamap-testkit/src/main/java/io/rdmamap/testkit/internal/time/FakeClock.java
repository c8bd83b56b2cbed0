package io.rdmamap.testkit.internal.time;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A clock that moves when told to, or behind another clock, and lets traffic accrue as it does. */
public final class FakeClock extends Ticker {
  /** A reader that takes the time at every port should not pay for a step at each. */
  private static final long SHORTEST_FOLLOWING_STEP = Duration.ofMillis(10).toNanos();

  private final Object lock;
  private final List<Consumer<Duration>> listeners = new ArrayList<>();
  private long now;
  private @Nullable Ticker leader;
  private long leaderTime;

  public FakeClock(Object lock) {
    this.lock = lock;
  }

  public void onAdvance(Consumer<Duration> listener) {
    synchronized (lock) {
      listeners.add(listener);
    }
  }

  void advance(Duration step) {
    synchronized (lock) {
      now = Math.addExact(now, step.toNanos());
      listeners.forEach(listener -> listener.accept(step));
    }
  }

  public void follow(Ticker newLeader) {
    synchronized (lock) {
      leaderTime = newLeader.read();
      leader = newLeader;
    }
  }

  @Override
  public long read() {
    synchronized (lock) {
      long elapsed = leader == null ? 0 : leader.read() - leaderTime;
      if (elapsed >= SHORTEST_FOLLOWING_STEP) {
        leaderTime += elapsed;
        advance(Duration.ofNanos(elapsed));
      }
      return now;
    }
  }
}
