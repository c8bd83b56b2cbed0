package io.rdmamap.testkit.ethtool;

import com.google.common.collect.Lists;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.ethtool.Statistics;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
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
          nic.replaceWith(
              Statistics.of(
                  Lists.transform(
                      captured.statistics(name),
                      each -> new Statistic(each.getKey(), each.getValue()))));
        } catch (RdmaException e) {
          nic.fail(e.kind());
        }
      }
    }
  }
}
