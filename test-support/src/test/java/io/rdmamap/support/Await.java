package io.rdmamap.support;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.function.BooleanSupplier;

/** Waits for what another thread or the kernel does in the background. */
public final class Await {
  private Await() {}

  /** Fails the test if the condition is still false after a minute. */
  public static void await(String what, BooleanSupplier condition) {
    Stopwatch waited = Stopwatch.createStarted();
    while (!condition.getAsBoolean()) {
      if (waited.elapsed().toSeconds() > 60) {
        throw new AssertionError("gave up waiting for " + what);
      }
      Uninterruptibles.sleepUninterruptibly(50, MILLISECONDS);
    }
  }
}
