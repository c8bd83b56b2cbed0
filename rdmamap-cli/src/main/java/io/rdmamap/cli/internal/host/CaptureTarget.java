package io.rdmamap.cli.internal.host;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.qos.QosReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** A capture that is replayed. */
public final class CaptureTarget implements Target {
  private final AtomicLong nanos = new AtomicLong();
  private final String name;
  private final RdmaHost host;

  CaptureTarget(Path file, UnaryOperator<RdmaHost> narrow) {
    boolean piped = file.toString().equals("-");
    CaptureSection[] sections = sections().toArray(new CaptureSection[0]);
    RdmaHost replayed =
        piped
            ? Capture.replay(System.in, "standard input", sections)
            : Capture.replay(file, sections);
    this.name = piped ? "on standard input" : file.toString();
    this.host = narrow.apply(replayed.toBuilder().clock(nanos::get).build());
  }

  /** What the other modules add to a capture. */
  public static List<CaptureSection> sections() {
    return List.of(
        LaneReader.captureSection(), RdmaNetlink.captureSection(), QosReader.captureSection());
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
