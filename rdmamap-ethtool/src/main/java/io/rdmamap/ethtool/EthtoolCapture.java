package io.rdmamap.ethtool;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.capture.Masker;
import io.rdmamap.ethtool.EthtoolException.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The raw statistics beneath every port.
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

  @Override
  public void replay(List<String> lines, RdmaHost.Builder host) {
    Map<String, List<Statistic>> statistics = new HashMap<>();
    Map<String, Reason> failures = new HashMap<>();
    String netdev = null;
    for (String line : lines) {
      int space = line.indexOf(' ');
      String word = space < 0 ? line : line.substring(0, space);
      String rest = space < 0 ? "" : line.substring(space + 1).strip();
      if (word.equals("netdev")) {
        netdev = rest;
        checkArgument(
            statistics.put(rest, new ArrayList<>()) == null, "netdev %s appears twice", rest);
      } else if (netdev == null) {
        throw new IllegalArgumentException("expected \"netdev NAME\" first");
      } else if (word.equals("failed")) {
        // A later version may know more reasons.
        failures.put(netdev, Enums.getIfPresent(Reason.class, rest).or(Reason.FAILED));
      } else {
        requireNonNull(statistics.get(netdev)).add(new Statistic(rest, value(word)));
      }
    }
    host.source(
        EthtoolSource.class, name -> answer(name, statistics.get(name), failures.get(name)));
  }

  private static Statistics answer(
      String netdev, @Nullable List<Statistic> statistics, @Nullable Reason failure) {
    if (statistics == null) {
      throw new EthtoolException(
          Reason.SOURCE_MISSING, "the capture has no ethtool statistics of " + netdev);
    } else if (failure != null) {
      throw new EthtoolException(
          failure, "cannot read the statistics of " + netdev + " (" + failure + ", as captured)");
    } else if (statistics.isEmpty()) {
      throw EthtoolException.noStatistics(netdev);
    }
    return Statistics.of(statistics);
  }

  private static long value(String word) {
    try {
      return Long.parseUnsignedLong(word);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("expected a value from 0 to 2^64-1 and then its name", e);
    }
  }
}
