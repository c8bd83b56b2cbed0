package io.rdmamap.ethtool;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.capture.Masker;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds the raw statistics beneath every port to a capture, at the cost of one {@link
 * LaneReader#snapshot()}. The testkit replays them.
 *
 * <p>A line {@code netdev NAME} is followed by a line {@code VALUE NAME} for each statistic, or by
 * {@code failed REASON}. Statistics name no address, so masking changes only a netdev's name.
 */
public final class EthtoolCapture implements CaptureSection {
  private static final EthtoolCapture INSTANCE = new EthtoolCapture();

  private EthtoolCapture() {}

  /** The section, for {@code Capture.builder(host).section(...)}. It is stateless. */
  public static CaptureSection section() {
    return INSTANCE;
  }

  @Override
  public String name() {
    return "ethtool";
  }

  @Override
  public List<String> lines(RdmaHost host, Masker masker) {
    LaneSnapshot snapshot = LaneReader.on(host).snapshot();
    if (snapshot.netdevs().isEmpty() && !snapshot.failures().isEmpty()) {
      // The user should hear now that the capture has no lanes, not at its replay.
      throw new EthtoolException(
          snapshot.failures().values().asList().get(0), snapshot.problems().get(0).message());
    }
    List<String> lines = new ArrayList<>();
    snapshot
        .netdevs()
        .forEach(
            (netdev, lanes) -> {
              lines.add("netdev " + masker.name(netdev));
              for (Statistic entry : lanes.statistics().entries()) {
                lines.add(Long.toUnsignedString(entry.value()) + " " + entry.name());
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
