package io.rdmamap.ethtool;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.capture.Masker;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.ethtool.internal.source.NamespaceSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The raw statistics beneath every port.
 *
 * <p>A line {@code netdev NAME} is followed by a line {@code VALUE NAME} for each statistic, or by
 * {@code failed KIND}. Statistics name no address, so masking changes only a netdev's name.
 */
final class EthtoolCapture implements CaptureSection {
  private static final String FOREIGN = "NOT_LOCAL";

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
      throw new RdmaException(first.getValue(), snapshot.whyFailed(first.getKey()), null);
    }
    List<String> lines = new ArrayList<>();
    for (var netdev : snapshot.netdevs().entrySet()) {
      lines.add("netdev " + masker.name(netdev.getKey()));
      for (Statistic entry : netdev.getValue().statistics().entries()) {
        lines.add(Long.toUnsignedString(entry.unsignedValue()) + " " + entry.name());
      }
    }
    for (var failure : snapshot.failures().entrySet()) {
      boolean isForeign = NamespaceSource.isForeign(snapshot.whyFailed(failure.getKey()));
      lines.add("netdev " + masker.name(failure.getKey()));
      lines.add("failed " + (isForeign ? FOREIGN : failure.getValue()));
    }
    return lines;
  }

  @Override
  public void replay(List<String> lines, RdmaHost.Builder host) {
    Map<String, List<Map.Entry<String, Long>>> statistics = new HashMap<>();
    Map<String, String> failures = new HashMap<>();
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
        failures.put(netdev, rest);
      } else {
        requireNonNull(statistics.get(netdev)).add(Map.entry(rest, value(word)));
      }
    }
    host.source(
        EthtoolSource.class, name -> answer(name, statistics.get(name), failures.get(name)));
  }

  private static List<Map.Entry<String, Long>> answer(
      String netdev, @Nullable List<Map.Entry<String, Long>> statistics, @Nullable String failure) {
    if (statistics == null) {
      throw new RdmaException(
          Problem.Kind.UNSUPPORTED, "the capture has no ethtool statistics of " + netdev, null);
    } else if (FOREIGN.equals(failure)) {
      throw NamespaceSource.foreign(netdev, "it was in another network namespace, as captured");
    } else if (failure != null) {
      throw new RdmaException(
          kind(failure),
          "cannot read the statistics of " + netdev + " (" + failure + ", as captured)",
          null);
    }
    return statistics;
  }

  /** Captures of 0.1.0 and 0.2.0 have words of their own, and a later one may know more kinds. */
  private static Problem.Kind kind(String word) {
    return switch (word) {
      case "SOURCE_MISSING" -> Problem.Kind.UNSUPPORTED;
      case "NO_SUCH_INTERFACE" -> Problem.Kind.VANISHED;
      case "TOO_LARGE" -> Problem.Kind.MALFORMED;
      default -> Enums.getIfPresent(Problem.Kind.class, word).or(Problem.Kind.FAILED);
    };
  }

  private static long value(String word) {
    try {
      return Long.parseUnsignedLong(word);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("expected a value from 0 to 2^64-1 and then its name", e);
    }
  }
}
