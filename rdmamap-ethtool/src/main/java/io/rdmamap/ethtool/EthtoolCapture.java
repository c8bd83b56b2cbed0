package io.rdmamap.ethtool;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.capture.Masker;
import java.util.ArrayList;
import java.util.List;

/**
 * The raw statistics beneath every port, for the testkit to replay.
 *
 * <p>A line {@code netdev NAME} is followed by a line {@code VALUE NAME} for each statistic, or by
 * {@code failed REASON}. Statistics name no address, so masking changes only a netdev's name.
 */
final class EthtoolCapture implements CaptureSection {
  @Override
  public String name() {
    return "ethtool";
  }

  @Override
  public List<String> lines(RdmaHost host, Masker masker) {
    LaneSnapshot snapshot = LaneReader.of(host).snapshot();
    if (snapshot.netdevs().isEmpty() && !snapshot.failures().isEmpty()) {
      // The user should hear now that the capture has no lanes, not at its replay.
      var first = snapshot.failures().entrySet().iterator().next();
      throw new EthtoolException(first.getValue(), snapshot.whyFailed(first.getKey()));
    }
    List<String> lines = new ArrayList<>();
    snapshot
        .netdevs()
        .forEach(
            (netdev, lanes) -> {
              lines.add("netdev " + masker.name(netdev));
              for (Statistic entry : lanes.statistics().entries()) {
                lines.add(Long.toUnsignedString(entry.unsignedValue()) + " " + entry.name());
              }
            });
    snapshot
        .failures()
        .forEach(
            (netdev, reason) -> {
              lines.add("netdev " + masker.name(netdev));
              lines.add("failed " + reason);
            });
    return lines;
  }
}
