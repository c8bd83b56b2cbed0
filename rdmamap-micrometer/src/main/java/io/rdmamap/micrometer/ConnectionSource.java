package io.rdmamap.micrometer;

import com.google.common.base.Ticker;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.ResourceCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Connection counts. This class is loaded only if the netlink module is present. */
final class ConnectionSource implements Source {
  private static final Metric CONNECTIONS =
      Metric.gauge(
          "rdma.connections",
          "connections",
          "rdma_cm IDs in each state. A wildcard listener counts on every device.",
          "device",
          "state");

  private final RdmaNetlink netlink;
  private final Ticker ticker;

  /**
   * Why netlink cannot serve this host at all. That seldom changes, and costs many reads to find.
   */
  private @Nullable RdmaException unsupported;

  private long triedAt;

  ConnectionSource(RdmaHost host) {
    netlink = RdmaNetlink.open(host);
    ticker = host.ticker();
  }

  static RdmaHost withFallback(RdmaHost host) {
    return RdmaNetlink.withFallback(host);
  }

  @Override
  public void read(Readout readout) {
    Listing<ResourceCounts> listing = counts();
    for (ResourceCounts counts : listing) {
      // A list that broke off would give counts that are too low.
      if (listing.completeDevices().contains(counts.device())) {
        counts
            .byKind()
            .forEach(
                (state, count) -> readout.put(CONNECTIONS, List.of(counts.device(), state), count));
      }
    }
    readout.report(listing.problems());
    if (!listing.problems().isEmpty()) {
      readout.markFailed();
    }
  }

  private Listing<ResourceCounts> counts() {
    if (unsupported != null && ticker.read() - triedAt < DeviceSource.DESCRIPTION_NANOS) {
      throw unsupported;
    }
    triedAt = ticker.read();
    unsupported = null;
    try {
      return netlink.connectionCounts();
    } catch (RdmaException e) {
      unsupported = e.kind() == Problem.Kind.UNSUPPORTED ? e : null;
      throw e;
    }
  }

  @Override
  public void close() {
    netlink.close();
  }
}
