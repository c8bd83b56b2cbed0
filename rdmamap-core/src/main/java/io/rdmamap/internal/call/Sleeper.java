package io.rdmamap.internal.call;

import java.time.Duration;

/**
 * Lets time pass on a host. Without this source the thread sleeps; a simulated host moves its clock
 * instead.
 */
public interface Sleeper {
  /** Returns when the host's ticker has moved on by this much. */
  void sleep(Duration time) throws InterruptedException;
}
