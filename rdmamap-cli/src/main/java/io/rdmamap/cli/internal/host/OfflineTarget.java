package io.rdmamap.cli.internal.host;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A simulated host or a replayed capture, whose clock moves only while the command pauses. */
record OfflineTarget(
    RdmaHost host, Optional<String> label, Consumer<Duration> advance, Runnable release)
    implements Target {
  static Target simulate(String presetName, UnaryOperator<RdmaHost> narrow) {
    HostPreset preset = HostPreset.named(presetName);
    FakeHost fake = FakeHost.of(preset);
    String label = "Showing the simulated host " + preset + ", not this machine.";
    return new OfflineTarget(
        narrow.apply(fake.host()), Optional.of(label), fake::advance, fake::close);
  }

  static Target replay(Path file, UnaryOperator<RdmaHost> narrow) {
    boolean piped = file.toString().equals("-");
    RdmaHost replayed = piped ? Capture.replay(System.in, "standard input") : Capture.replay(file);
    String name = piped ? "on standard input" : file.toString();
    AtomicLong nanos = new AtomicLong();
    return new OfflineTarget(
        narrow.apply(replayed.toBuilder().clock(nanos::get).build()),
        Optional.of("Showing the capture " + name + ": one moment, in which no counter moves."),
        time -> nanos.addAndGet(time.toNanos()),
        () -> {});
  }

  /** Waits as on a real host, but moves the clock by the exact time, so that output repeats. */
  @Override
  public void pause(Duration time) throws InterruptedException {
    Target.super.pause(time);
    if (!time.isNegative()) {
      advance.accept(time);
    }
  }

  @Override
  public void close() {
    release.run();
  }
}
