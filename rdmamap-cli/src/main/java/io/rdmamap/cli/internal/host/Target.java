package io.rdmamap.cli.internal.host;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostFault;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The host that a command looks at.
 *
 * @param label what to say if it is not a real machine
 * @param clock moves the clock of such a host by an exact time, so that its output repeats
 */
public record Target(RdmaHost host, Optional<String> label, Consumer<Duration> clock) {
  public static Target real(RdmaHost host) {
    return new Target(host, Optional.empty(), time -> {});
  }

  static Target simulated(HostPreset preset, List<HostFault> faults, boolean watched) {
    FakeHost fake = FakeHost.of(preset);
    StringJoiner wrong = new StringJoiner(" and ", " with ", "").setEmptyValue("");
    for (HostFault fault : faults) {
      Duration delay = Duration.ofNanos(watched && fault == HostFault.SLOW_LINK ? 1 : 0);
      wrong.add(fault + " on " + fake.inject(fault, delay));
    }
    String label = "Showing the simulated host " + preset + wrong + ", not this machine.";
    return new Target(fake.host(), Optional.of(label), fake::advance);
  }

  static Target replayed(Path file) {
    boolean piped = file.toString().equals("-");
    RdmaHost host = piped ? Capture.replay(System.in, "standard input") : Capture.replay(file);
    String name = piped ? "on standard input" : file.toString();
    AtomicLong nanos = new AtomicLong();
    return new Target(
        host.toBuilder().clock(nanos::get).build(),
        Optional.of("Showing the capture " + name + ": one moment, in which no counter moves."),
        time -> nanos.addAndGet(time.toNanos()));
  }

  /** Lets time pass on the host. */
  public void pause(Duration time) throws InterruptedException {
    if (!time.isNegative()) {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
      clock.accept(time);
    }
  }
}
