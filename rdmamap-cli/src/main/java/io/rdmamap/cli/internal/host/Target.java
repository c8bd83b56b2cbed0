package io.rdmamap.cli.internal.host;

import io.rdmamap.RdmaHost;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The host that a command looks at, for as long as the command runs. */
public interface Target extends AutoCloseable {
  RdmaHost host();

  /** Lets time pass on the host. */
  default void pause(Duration time) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(time.toNanos());
  }

  /** Returns what to say if this is not a real machine. */
  default Optional<String> label() {
    return Optional.empty();
  }

  @Override
  default void close() {}
}
