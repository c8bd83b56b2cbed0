package io.rdmamap.cli.internal.host;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** A capture that is replayed. */
final class CaptureTarget implements Target {
  private final AtomicLong nanos = new AtomicLong();
  private final String name;
  private final RdmaHost host;

  CaptureTarget(Path file, UnaryOperator<RdmaHost> narrow) {
    boolean piped = file.toString().equals("-");
    RdmaHost replayed = piped ? Capture.replay(System.in, "standard input") : Capture.replay(file);
    this.name = piped ? "on standard input" : file.toString();
    this.host = narrow.apply(replayed.toBuilder().clock(nanos::get).build());
  }

  @Override
  public RdmaHost host() {
    return host;
  }

  /** Waits as on a real host, but moves the clock by the exact time, so that output repeats. */
  @Override
  public void pause(Duration time) throws InterruptedException {
    Target.super.pause(time);
    nanos.addAndGet(Math.max(0, time.toNanos()));
  }

  @Override
  public Optional<String> label() {
    return Optional.of("Showing the capture " + name + ": one moment, in which no counter moves.");
  }
}
