package io.rdmamap.testkit.ethtool;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Enums;
import com.google.common.primitives.UnsignedLongs;
import io.rdmamap.ethtool.EthtoolException.Reason;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.ethtool.Statistics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replays what {@link io.rdmamap.ethtool.LaneReader#captureSection()} wrote. */
final class SectionLoader {
  private SectionLoader() {}

  static void load(List<String> lines, FakeLanes lanes) {
    Map<FakeNic, List<Statistic>> loaded = new LinkedHashMap<>();
    FakeNic nic = null;
    for (String line : lines) {
      int space = line.indexOf(' ');
      String word = space < 0 ? line : line.substring(0, space);
      String rest = space < 0 ? "" : line.substring(space + 1).strip();
      if (word.equals("netdev")) {
        nic = lanes.netdev(rest);
        checkArgument(loaded.put(nic, new ArrayList<>()) == null, "netdev %s appears twice", rest);
      } else if (nic == null) {
        throw new IllegalArgumentException("expected \"netdev NAME\" first");
      } else if (word.equals("failed")) {
        // A later version may know more reasons.
        nic.fail(Enums.getIfPresent(Reason.class, rest).or(Reason.FAILED));
      } else {
        loaded
            .computeIfAbsent(nic, unused -> new ArrayList<>())
            .add(new Statistic(rest, value(word)));
      }
    }
    loaded.forEach((each, statistics) -> each.replaceWith(Statistics.of(statistics)));
  }

  private static long value(String word) {
    try {
      return UnsignedLongs.parseUnsignedLong(word);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("expected a value from 0 to 2^64-1 and then its name", e);
    }
  }
}
