package io.rdmamap.cli.internal.host;

import io.rdmamap.RdmaHost;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A simulated host. */
final class FakeTarget implements Target {
  private final FakeHost fake;
  private final RdmaHost host;
  private final String label;

  private FakeTarget(FakeHost fake, UnaryOperator<RdmaHost> narrow, String label) {
    this.fake = fake;
    this.host = narrow.apply(fake.host());
    this.label = label;
  }

  static Target simulate(String presetName, UnaryOperator<RdmaHost> narrow) {
    HostPreset preset = HostPreset.named(presetName);
    return new FakeTarget(
        FakeHost.of(preset),
        narrow,
        "Showing the simulated host " + preset + ", not this machine.");
  }

  @Override
  public RdmaHost host() {
    return host;
  }

  /** Waits as on a real host, but moves the clock by the exact time, so that rates repeat. */
  @Override
  public void pause(Duration time) throws InterruptedException {
    Target.super.pause(time);
    if (!time.isNegative()) {
      fake.advance(time);
    }
  }

  @Override
  public Optional<String> label() {
    return Optional.of(label);
  }

  @Override
  public void close() {
    fake.close();
  }
}
