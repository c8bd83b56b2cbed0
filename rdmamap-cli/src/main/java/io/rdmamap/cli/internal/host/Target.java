package io.rdmamap.cli.internal.host;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.deadline.NoAnswerException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The host that a command looks at, for as long as the command runs. */
public interface Target extends AutoCloseable {
  RdmaHost host();

  /**
   * Runs a read that the host's own calls do not cover under --timeout.
   *
   * @throws RdmaException if it fails or is late
   */
  default <T> T within(String what, Supplier<T> read) {
    try {
      return Deadline.within(host(), what, read);
    } catch (NoAnswerException e) {
      throw new RdmaException(
          e.kind(),
          "cannot read the "
              + what
              + ": "
              + e.getMessage()
              + "; 'rdmamap doctor' names a hung device, and --device ^NAME leaves it out",
          e);
    }
  }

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
