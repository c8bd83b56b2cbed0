package io.rdmamap.cli.internal.host;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.netlink.RdmaNetlink;
import java.time.Duration;
import java.util.Optional;

/** A target whose counters come over netlink wherever its sysfs hides them. */
final class NetlinkTarget implements Target {
  private final Target target;
  private final CounterSource source;
  private final RdmaHost host;

  private NetlinkTarget(Target target) {
    this.target = target;
    this.source = RdmaNetlink.open(target.host()).asFallback();
    this.host = target.host().toBuilder().source(CounterSource.class, source).build();
  }

  static Target around(Target target) {
    return target.host().source(CounterSource.class).isPresent()
        ? target
        : new NetlinkTarget(target);
  }

  @Override
  public RdmaHost host() {
    return host;
  }

  @Override
  public void pause(Duration time) throws InterruptedException {
    target.pause(time);
  }

  @Override
  public Optional<String> label() {
    return target.label();
  }

  @Override
  public void close() {
    try (target) {
      source.close();
    }
  }
}
