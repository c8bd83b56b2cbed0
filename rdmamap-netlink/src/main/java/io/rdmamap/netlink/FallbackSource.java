package io.rdmamap.netlink;

import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.Reading.Reason;
import io.rdmamap.device.RdmaDevice;

/** A source that is asked only where sysfs hides a port's counters. */
record FallbackSource(CounterSource netlink) implements CounterSource {
  @Override
  public String name() {
    return netlink.name();
  }

  @Override
  public boolean isFallback() {
    return true;
  }

  @Override
  public CounterSet hwCounters(RdmaDevice device, int port) {
    CounterSet counters = netlink.hwCounters(device, port);
    // The user asked for counters, not for netlink, so the first cause comes first.
    return counters
        .whyEmpty()
        .filter(why -> why.reason().orElseThrow() == Reason.NOT_EXPOSED)
        .map(why -> HwCounterReader.unavailable(Reason.NOT_EXPOSED, "not exposed here; " + why))
        .orElse(counters);
  }

  @Override
  public void close() {
    netlink.close();
  }
}
