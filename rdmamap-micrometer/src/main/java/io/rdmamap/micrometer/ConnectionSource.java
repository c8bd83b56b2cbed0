package io.rdmamap.micrometer;

import io.rdmamap.RdmaHost;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.ResourceCounts;
import java.util.List;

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

  ConnectionSource(RdmaHost host) {
    netlink = RdmaNetlink.open(host);
  }

  static RdmaHost withFallback(RdmaHost host) {
    return RdmaNetlink.withFallback(host);
  }

  @Override
  public void read(Readout readout) {
    Listing<ResourceCounts> listing = netlink.connectionCounts();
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

  @Override
  public void close() {
    netlink.close();
  }
}
