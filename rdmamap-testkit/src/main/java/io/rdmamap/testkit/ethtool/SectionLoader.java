package io.rdmamap.testkit.ethtool;

import io.rdmamap.RdmaHost;
import io.rdmamap.ethtool.EthtoolException;
import io.rdmamap.ethtool.EthtoolException.Reason;
import io.rdmamap.ethtool.EthtoolSource;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.Statistics;
import java.util.List;

/** Replays what {@link io.rdmamap.ethtool.LaneReader#captureSection()} wrote. */
final class SectionLoader {
  private SectionLoader() {}

  static void load(List<String> lines, FakeLanes lanes) {
    RdmaHost.Builder host = RdmaHost.builder();
    LaneReader.captureSection().replay(lines, host);
    EthtoolSource captured = host.build().source(EthtoolSource.class).orElseThrow();
    for (String line : lines) {
      if (line.startsWith("netdev ")) {
        String name = line.substring("netdev ".length()).strip();
        FakeNic nic = lanes.netdev(name).replaceWith(Statistics.of(List.of()));
        try {
          nic.replaceWith(captured.statistics(name));
        } catch (EthtoolException e) {
          if (e.reason() != Reason.NO_STATISTICS) {
            nic.fail(e.reason());
          }
        }
      }
    }
  }
}
